from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from django import forms
from django.conf import settings
from django.utils.translation import gettext_lazy as _

from annotation.models import Task
from annotation.phrasing import Phrasing
from modeling.encoders.language import MASKED_LANGUAGE_MODELS, MULTILINGUAL
from modeling.item_pool import awaited_rows
from modeling.learners.base import ENCODER, Choice, Learner, Request, Study, Variant, Watch, one_of
from modeling.release_splits import Splits
from modeling.salience.settings import LOSSES, MASKINGS, MODELS, RANGES, Settings, takes
from modeling.strategies import MOST_CANDIDATES, Pool, choose_batch
from projects.errors import gettext_noop
from projects.progress import Progress
from projects.text import fold

if TYPE_CHECKING:
    from modeling.salience.model import SalienceModel


def _number(name: str, field: type[forms.IntegerField], label: Any, help_text: Any = "") -> forms.Field:
    lowest, highest = RANGES[name]
    return field(label=label, help_text=help_text, min_value=lowest, max_value=highest, required=False)  # type: ignore[arg-type]


OPTIONS = {
    "encoder": ENCODER,
    "train_share": _number("train_share", forms.FloatField, _("Share of train"), _("Up to 1.")),
    "epochs": _number("epochs", forms.FloatField, _("Epochs")),
    "max_steps": _number("max_steps", forms.IntegerField, _("Most steps"), _("Stops a long run early.")),
    "batch_size": _number("batch_size", forms.IntegerField, _("Batch size")),
    "learning_rate": _number("learning_rate", forms.FloatField, _("Learning rate")),
    "fixed_lambda": _number("fixed_lambda", forms.FloatField, "λ", _("Left empty, PMI-tuning learns it.")),
    "masking": one_of(MASKINGS, _("Masking"), _("PMI-tuning masks a concept whole, or one token at a time.")),
    "loss": one_of(LOSSES, _("Loss"), _("The pairwise loss also learns from sufficiency and necessity.")),
}

# Section 6.2.2 of Qu et al., "Commonsense Knowledge Salience Evaluation with a Benchmark Dataset in E-commerce".
STUDIES = {
    "encoders": Study(
        gettext_noop("Effect of the encoder"),
        gettext_noop("PMI-tuning on the default encoder and two multilingual ones, or on those that you name."),
        [
            {"model": "pmi"},
            {"model": "pmi", "encoder": MASKED_LANGUAGE_MODELS[MULTILINGUAL]},
            {"model": "pmi", "encoder": "FacebookAI/xlm-roberta-base"},
        ],
    ),
    "lambda": Study(
        gettext_noop("Effect of λ"),
        gettext_noop("PMI-tuning with five weights, from necessity alone (0) to sufficiency alone (1)."),
        [{"model": "pmi", "fixed_lambda": weight} for weight in (0, 0.3, 0.5, 0.7, 1)],
        axis="fixed_lambda",
    ),
    "share": Study(
        gettext_noop("Effect of less data"),
        gettext_noop("PMI-tuning, KG-BERT and PKGC on five shares of train."),
        [
            {"model": model, "train_share": share}
            for share in (0.2, 0.4, 0.6, 0.8, 1)
            for model in ("pmi", "kg-bert", "pkgc")
        ],
        axis="train_share",
    ),
}


class SalienceLearner(Learner["SalienceModel"]):
    models = {name: (kind.title, kind.description) for name, kind in MODELS.items()}
    round_model = "quick"
    options = OPTIONS
    studies = STUDIES

    def applies(self, option: str, model: str) -> bool:
        return takes(model, option)

    def train(self, task: Task, splits: Splits, variant: Variant, seed: int, watch: Watch) -> "SalienceModel":
        from modeling.salience.training import train_model

        return train_model(
            splits.train.astype({"sufficiency": float, "necessity": float}),
            splits.dev,
            settings=Settings(**variant, seed=seed),
            phrasings={fold(name): Phrasing(**fields) for name, fields in splits.predicates.items()},
            cache=settings.FEATURE_CACHE,
            progress=watch.progress,
            on_step=watch.on_step,
            checkpoints=watch.checkpoints,
        )

    def settings_of(self, model: "SalienceModel") -> dict[str, Any]:
        chosen = {name: value for name, value in asdict(model.settings).items() if value is not None}
        found = {"threshold": model.threshold, "tuned": model.tuned, "trained_on": model.trained_on}
        return chosen | found | {"encoder_revision": model.setup.revision}

    def load(self, folder: Path) -> "SalienceModel":
        from modeling.salience.model import load_model

        return load_model(folder, settings.FEATURE_CACHE)

    def predict(self, model: "SalienceModel", rows: pd.DataFrame, progress: Progress) -> pd.DataFrame:
        outputs = model.predict(rows, progress)
        return rows.assign(predicted=outputs.pop("salient").astype(int), **outputs)

    def predict_dev(self, model: "SalienceModel", dev: pd.DataFrame, progress: Progress) -> pd.DataFrame:
        assert model.dev_scores is not None
        return dev.assign(score=model.dev_scores, predicted=(model.dev_scores >= model.threshold).astype(int))

    def choose(
        self,
        task: Task,
        model: "SalienceModel",
        splits: Splits,
        candidates: pd.DataFrame,
        request: Request,
        progress: Progress,
    ) -> Choice:
        from modeling.selection.quick_pool import EncodedTriples

        def pool() -> Pool:
            known = pd.concat([splits.train.tail(MOST_CANDIDATES), awaited_rows(task, MOST_CANDIDATES)])
            encoded = EncodedTriples(model, pd.concat([known, candidates]), progress)
            return encoded.pool(model, np.arange(len(known)), len(known) + np.arange(len(candidates)))

        batch = choose_batch(self.strategies[request.strategy], pool, len(candidates), request.size, request.seed)
        return Choice(candidates.iloc[batch])


LEARNER = SalienceLearner()
