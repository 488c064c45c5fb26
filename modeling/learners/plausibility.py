from dataclasses import asdict, dataclass, field
from math import ceil
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from django.conf import settings
from django.utils.translation import gettext_lazy as _

from annotation.models import Task
from datasets.models import Release
from modeling.item_pool import awaited_rows
from modeling.knowledge.bins import current_bins, released_bins
from modeling.knowledge.nouns import NounPlan, carry_out, plan_nouns
from modeling.learners.base import ENCODER, Choice, Learner, Request, Study, Variant, Watch, one_of
from modeling.plausibility.bins import Bins
from modeling.plausibility.settings import INPUTS, MODELS, SCHEMES, Settings
from modeling.release_splits import Splits
from modeling.selection.variance_reduction import PRIOR_PRECISION
from modeling.strategies import MOST_CANDIDATES, Pool, choose_batch
from projects.errors import gettext_noop
from projects.progress import Progress, portion

if TYPE_CHECKING:
    from modeling.plausibility.model import PlausibilityModel

EVENTS_PER_NOUN = 10


@dataclass(frozen=True)
class EventSplits(Splits):
    bins: Bins = field(default_factory=Bins)


@dataclass(frozen=True, kw_only=True)
class EventChoice(Choice):
    plan: NounPlan


class PlausibilityLearner(Learner["PlausibilityModel"]):
    models = {name: (kind.title, kind.description) for name, kind in MODELS.items()}
    round_model = "default"
    options = {
        "encoder": ENCODER,
        "scheme": one_of(SCHEMES, _("Comparison"), _("NN+WK compares nouns by bins, or as less, same and more.")),
        "inputs": one_of(INPUTS, _("Inputs"), _("NN+WK embeds each comparison, or takes it one-hot.")),
    }
    studies = {
        "features": Study(
            gettext_noop("Effect of world knowledge"),
            gettext_noop("NN alone, and NN+WK with each way of comparing the subject and the object."),
            [{"model": "nn"}, *({"model": "nn-wk", "scheme": a, "inputs": b} for a in SCHEMES for b in INPUTS)],
        )
    }
    grouped_by = ("predicate", _("Verb"))
    round_template = "modeling/knowledge/round.html"

    def applies(self, option: str, model: str) -> bool:
        return option == "encoder" or model == "nn-wk"

    def splits(self, task: Task, release: Release | None) -> Splits:
        """A citable release has its bins. A round's own has none, and takes the project's as they are."""
        assert release is not None
        bins = released_bins(release) if release.version else current_bins(task)
        return EventSplits(**vars(super().splits(task, release)), bins=bins)

    def train(self, task: Task, splits: Splits, variant: Variant, seed: int, watch: Watch) -> "PlausibilityModel":
        from modeling.plausibility.model import train_model

        assert isinstance(splits, EventSplits)
        chosen = Settings(**variant, seed=seed)
        return train_model(splits.train, splits.dev, splits.bins, chosen, settings.FEATURE_CACHE, watch.progress)

    def settings_of(self, model: "PlausibilityModel") -> dict[str, Any]:
        chosen, bins = asdict(model.settings), model.lexicon.bins
        names = ["model", "seed", *(name for name in self.options if self.applies(name, model.settings.model))]
        return {name: chosen[name] for name in names} | {
            "threshold": model.threshold,
            "encoder_revision": model.lexicon.vectors.revision,
            "attributes": ", ".join(bins.attributes),
            "binned_nouns": len(bins.places),
        }

    def load(self, folder: Path) -> "PlausibilityModel":
        from modeling.plausibility.model import load_model

        return load_model(folder, settings.FEATURE_CACHE)

    def predict(self, model: "PlausibilityModel", rows: pd.DataFrame, progress: Progress) -> pd.DataFrame:
        outputs = model.predict(rows, progress)
        return rows.assign(score=outputs["score"], predicted=outputs["plausible"].astype(int))

    def choose(
        self,
        task: Task,
        model: "PlausibilityModel",
        splits: Splits,
        candidates: pd.DataFrame,
        request: Request,
        progress: Progress,
    ) -> Choice:
        from modeling.plausibility.gaussian_process import coordinates

        def pool() -> Pool:
            known = pd.concat([splits.train.tail(MOST_CANDIDATES), awaited_rows(task, MOST_CANDIDATES)])
            events = pd.concat([known, candidates], ignore_index=True)
            return Pool(
                model.predict(events, portion(progress, 0, 0.7))["score"].to_numpy(),
                lambda: coordinates(model.tensors, model.lexicon.encode(events)) * np.sqrt(PRIOR_PRECISION),
                np.arange(len(known)),
                np.arange(len(known), len(events)),
            )

        batch = choose_batch(self.strategies[request.strategy], pool, len(candidates), request.size, request.seed)
        plan = plan_nouns(task, model.lexicon, ceil(request.size / EVENTS_PER_NOUN), portion(progress, 0.7, 1))
        return EventChoice(candidates.iloc[batch], plan=plan)

    def queue(self, task: Task, choice: Choice, size: int, *, by_model: bool) -> list[int]:
        if isinstance(choice, EventChoice):
            choice.details["nouns"] = carry_out(task, choice.plan, ceil(size / EVENTS_PER_NOUN))
        return super().queue(task, choice, size, by_model=by_model)


LEARNER = PlausibilityLearner()
