from dataclasses import asdict
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from annotation.kinds import RELATION
from annotation.kinds.relation import NO_RELATION, mentions
from annotation.labels import labelled_items
from annotation.models import Task
from candidates.mining.pairs import concepts_of
from candidates.mining.sentences import unasked_sentences, without_markers
from candidates.steps import add_rows
from datasets.concepts import drawn_order, folded
from datasets.models import Release
from datasets.splitting.split import DEFAULT_RATIOS, SPLITS, target_shares
from modeling import item_pool
from modeling.learners import salience
from modeling.learners.base import Choice, Learner, Request, Variant, Watch
from modeling.measures.binary import Statistic, accuracy
from modeling.relation.macro_f1 import macro_f1
from modeling.relation.marking import Sentence
from modeling.relation.settings import Settings
from modeling.release_splits import Splits
from modeling.strategies import STRATEGIES, Pool, Spread, Strategy, folded_codes, pick_greedily
from projects.errors import gettext_noop
from projects.progress import Progress

if TYPE_CHECKING:
    from modeling.relation.classifier import RelationClassifier

FIELDS = list(RELATION.fields)
CONCEPTS = ["subject", "object"]
MINED_COLUMNS = [*FIELDS, "provenance"]
MOST_MINED = 50_000
# Without it a batch is full of one frequent concept, about which the model is unsure again and again.
REPEATED_CONCEPT_COST = 0.03

OPTIONS = {name: salience.OPTIONS[name] for name in ("encoder", "epochs", "max_steps", "batch_size", "learning_rate")}
OPTIONS["blank_share"] = forms.FloatField(
    label=_("Share of blanks"),
    help_text=_("How often a concept is hidden in training, so that the model must read the words around it."),
    min_value=0,
    max_value=1,
    required=False,
)


class RelationLearner(Learner["RelationClassifier"]):
    """A row's `score` is the probability of its likeliest predicate. A mined row has a negative index."""

    models = {
        "mtb": (
            gettext_noop("Matching the Blanks"),
            gettext_noop("A fine-tuned encoder that reads the sentence with its two concepts marked."),
        )
    }
    round_model = "mtb"
    options = OPTIONS
    strategies = {
        "learn": Strategy(
            gettext_noop("Learn"),
            gettext_noop("The sentences that the model is least sure of, about many different concepts."),
            STRATEGIES["uncertain"].rule,
        ),
        "find": Strategy(
            gettext_noop("Find"),
            gettext_noop("The sentences that most likely state a relation."),
            STRATEGIES["find"].rule,
        ),
        "random": STRATEGIES["random"],
    }
    metrics = {"macro_f1": gettext_noop("Macro-F1"), "accuracy": gettext_noop("Accuracy")}
    headline = "macro_f1"
    why_undefined = {"macro_f1": gettext_noop("No item is labelled with a relation, so macro-F1 is undefined.")}
    grouped_by = ("types", _("Types"))
    has_releases = False

    def splits(self, task: Task, release: Release | None) -> Splits:
        items = labelled_items(task).assign(label=pd.col(RELATION.target))
        rows = items.loc[items["label"].notna(), [RELATION.id_field, *FIELDS, "label"]].reset_index(drop=True)
        type_of = dict(concepts_of(task.project_id))
        rows["types"] = [" → ".join(type_of.get(each, "–") for each in pair) for pair in rows[CONCEPTS].to_numpy()]
        places = split_of(rows)
        return Splits(rows[places == "train"], rows[places == "dev"], rows[places == "test"])

    def train(self, task: Task, splits: Splits, variant: Variant, seed: int, watch: Watch) -> "RelationClassifier":
        from modeling.relation.classifier import train_classifier

        return train_classifier(
            sentences_of(splits.train),
            splits.train["label"].tolist(),
            Settings(**{name: variant[name] for name in OPTIONS if name in variant}, seed=seed),
            progress=watch.progress,
            on_step=watch.on_step,
            checkpoints=watch.checkpoints,
        )

    def settings_of(self, model: "RelationClassifier") -> dict[str, Any]:
        chosen = {name: value for name, value in asdict(model.settings).items() if value is not None}
        return chosen | {"encoder_revision": model.encoder_revision}

    def load(self, folder: Path) -> "RelationClassifier":
        from modeling.relation.classifier import load_classifier

        return load_classifier(folder)

    def predict(self, model: "RelationClassifier", rows: pd.DataFrame, progress: Progress) -> pd.DataFrame:
        relations = np.array(model.relations, dtype=object)
        probabilities = model.probabilities(sentences_of(rows), progress)
        scores = probabilities[:, relations != NO_RELATION.key].max(axis=1)
        return rows.assign(score=scores, predicted=relations[probabilities.argmax(axis=1)])

    def statistics(self, predictions: pd.DataFrame) -> dict[str, Statistic]:
        labels, predicted = predictions["label"], predictions["predicted"]
        return {
            "macro_f1": macro_f1(labels.tolist(), predicted.tolist(), NO_RELATION.key),
            "accuracy": accuracy(labels.to_numpy(), predicted.to_numpy()),
        }

    def curves(self, predictions: pd.DataFrame) -> dict[str, list[list[float]]]:
        return {}

    def label_name(self, task: Task, label: Any) -> str:
        return gettext(NO_RELATION.label) if label == NO_RELATION.key else str(label)

    def pool(self, task: Task) -> pd.DataFrame:
        """The task's own open items, and a sentence for each mined pair that nobody has been asked about."""
        sentences = islice(unasked_sentences(task.project_id, of_new_pairs=True), MOST_MINED)
        mined = pd.DataFrame([{**each.content, "provenance": each.origin} for each in sentences], columns=MINED_COLUMNS)
        return pd.concat([item_pool.open_items(task)[FIELDS], mined.set_axis(-1 - mined.index)])

    def choose(
        self,
        task: Task,
        model: "RelationClassifier",
        splits: Splits,
        candidates: pd.DataFrame,
        request: Request,
        progress: Progress,
    ) -> Choice:
        rule = self.strategies[request.strategy].rule
        if rule is None:
            return Choice(candidates.sample(frac=1, random_state=np.random.default_rng(request.seed)))
        # What a model chooses is no fair sample, so it may choose only what goes to train.
        candidates = candidates[split_of(candidates) == "train"]
        if candidates.empty:
            return Choice(candidates)
        scores = self.predict(model, candidates, progress)["score"].to_numpy()
        pool = Pool(scores, lambda: scores[:, None], known=np.arange(0), open=np.arange(len(scores)))
        spread = Spread(rule(pool).worth(), folded_codes(candidates[CONCEPTS]), REPEATED_CONCEPT_COST)
        return Choice(candidates.iloc[pick_greedily(spread, request.size)])

    def queue(self, task: Task, choice: Choice, size: int, *, by_model: bool) -> list[int]:
        rows = choice.rows
        still_open = item_pool.reserve(task, rows, len(rows), keep_in_train=False)
        batch = rows[(rows.index < 0) | rows.index.isin(still_open)].head(size)
        mined = batch[batch.index < 0]
        ids, _added = add_rows(
            task, [dict(zip(MINED_COLUMNS, row, strict=True)) for row in mined[MINED_COLUMNS].to_numpy()]
        )
        added = dict(zip(mined.index.tolist(), ids, strict=True))
        return [added.get(place, place) for place in batch.index.tolist()]


def sentences_of(rows: pd.DataFrame) -> list[Sentence]:
    sentences = []
    for values in rows[FIELDS].to_numpy().tolist():
        item = dict(zip(FIELDS, values, strict=True))
        spans = {field: span for span, field in mentions(item)}
        marked = Sentence.around(item["text"], spans["subject"], spans["object"])
        sentences.append(Sentence._make([*map(without_markers, marked.pieces), marked.subject_is_first]))
    return sentences


def split_of(rows: pd.DataFrame) -> np.ndarray:
    """Drawn from the two concepts alone, so a pair is in one split, in either order, whatever is labelled later."""
    pairs = zip(folded(rows["subject"]), folded(rows["object"]), strict=True)
    draws = drawn_order(pd.Series(["\n".join(sorted(pair)) for pair in pairs], dtype=object), 0) / 2**30
    return np.array(SPLITS)[np.searchsorted(np.cumsum(target_shares(DEFAULT_RATIOS))[:-1], draws)]


LEARNER = RelationLearner()
