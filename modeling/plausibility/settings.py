"""The plausibility models, and what a person chooses about one. The web process imports this, so no torch."""

from dataclasses import dataclass
from importlib import import_module
from types import ModuleType

from projects.errors import Refusal, gettext_noop

FORMAT = "bsee-plausibility-model"
SCHEMES = ("bin-diff", "3-level")
INPUTS = ("embedded", "raw")
LARGEST_SEED = 2**32 - 1


@dataclass(frozen=True)
class ModelKind:
    title: str
    description: str
    module: str
    """In `modeling.plausibility`. It has `fit(events, labels, settings)` and `log_odds(tensors, events, settings)`."""
    uses_bins: bool
    reads_events: bool = False


MODELS = {
    "default": ModelKind(
        "Default",
        gettext_noop("The most accurate model. It learns what each verb asks of its nouns and their bins."),
        "gaussian_process",
        uses_bins=True,
        reads_events=True,
    ),
    "lr": ModelKind("LR", gettext_noop("Logistic regression on the three word vectors."), "logistic", uses_bins=False),
    "nn": ModelKind("NN", gettext_noop("A small network on the three word vectors."), "network", uses_bins=False),
    "nn-wk": ModelKind(
        "NN+WK",
        gettext_noop("NN, joined to a network on how the subject’s bins differ from the object’s."),
        "network",
        uses_bins=True,
    ),
}


@dataclass(frozen=True)
class Settings:
    model: str = "default"
    encoder: str = ""
    """A name on the Hugging Face hub, or a folder. Empty means the one that suits the data's language."""
    vectors: str = ""
    """A file in GloVe's format, to use in place of an encoder."""
    seed: int = 0
    scheme: str = SCHEMES[0]
    """How NN+WK compares two nouns: by how many bins they differ, or as less, same and more."""
    inputs: str = INPUTS[0]
    """Whether NN+WK looks each comparison up in an embedding, or takes it one-hot."""

    def __post_init__(self) -> None:
        if self.model not in MODELS:
            raise Refusal(
                "The model “{model}” is not available. Choose one of: {available}.",
                model=self.model,
                available=", ".join(MODELS),
            )
        for name, choices in (("scheme", SCHEMES), ("inputs", INPUTS)):
            if getattr(self, name) not in choices:
                raise Refusal(
                    "The setting {setting} must be one of: {choices}.", setting=name, choices=", ".join(choices)
                )
        if not 0 <= self.seed <= LARGEST_SEED:
            raise Refusal(
                "The setting {setting} must be from {lowest} to {highest}, not {value}.",
                setting="seed",
                lowest=0,
                highest=LARGEST_SEED,
                value=self.seed,
            )
        if self.encoder and self.vectors:
            raise Refusal("Word vectors come from an encoder or from a file. Name only one of them.")

    @property
    def kind(self) -> ModelKind:
        return MODELS[self.model]


def module_of(settings: Settings) -> ModuleType:
    return import_module(f"modeling.plausibility.{settings.kind.module}")
