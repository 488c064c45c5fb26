"""The salience models, and what a person chooses about one. The web process imports this, so it imports no torch."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace

from modeling.encoders.language import MASKED_LANGUAGE_MODELS, SENTENCE_ENCODERS, SEQUENCE_TO_SEQUENCE
from projects.errors import Refusal, gettext_noop

MASKINGS = ("span", "token")
LOSSES = ("mse", "pairwise")
LARGEST_SEED = 2**32 - 1

COMMON_OPTIONS = ("model", "encoder", "seed", "train_share")
FINE_TUNING = {"epochs": 2, "max_steps": None, "batch_size": 16, "learning_rate": 3e-5}


@dataclass(frozen=True)
class ModelKind:
    title: str
    description: str
    """A `gettext_noop` string."""
    module: str
    """In `modeling.salience`. It has `train` and `restore`: see `scorer`."""
    encoders: Mapping[str, str]
    """The default encoder for each language."""
    options: Mapping[str, object]
    """The settings that it takes beside the common ones, with their defaults."""


MODELS = {
    "default": ModelKind(
        "Default",
        gettext_noop("The most accurate model. Frozen encoders, with a linear head and a kernel head combined."),
        "combined",
        SENTENCE_ENCODERS,
        {},
    ),
    "quick": ModelKind(
        "Quick",
        gettext_noop("A frozen encoder and a linear head. It refits in seconds once the triples are encoded."),
        "quick",
        SENTENCE_ENCODERS,
        {},
    ),
    "bertsage": ModelKind(
        "BERTSAGE",
        gettext_noop("Encodes subject, predicate and object apart, each concept with its neighbours in the graph."),
        "baselines.bertsage",
        MASKED_LANGUAGE_MODELS,
        FINE_TUNING,
    ),
    "kg-bert": ModelKind(
        "KG-BERT",
        gettext_noop("Fine-tunes an encoder on subject, predicate and object as one sequence."),
        "baselines.kg_bert",
        MASKED_LANGUAGE_MODELS,
        FINE_TUNING,
    ),
    "star": ModelKind(
        "StAR",
        gettext_noop("Encodes subject and predicate apart from the object, and compares the two."),
        "baselines.star",
        MASKED_LANGUAGE_MODELS,
        FINE_TUNING,
    ),
    "genkgc": ModelKind(
        "GenKGC",
        gettext_noop("Fine-tunes a BART, which must read the language of the triples."),
        "baselines.genkgc",
        SEQUENCE_TO_SEQUENCE,
        FINE_TUNING,
    ),
    "pkgc": ModelKind(
        "PKGC",
        gettext_noop("Fine-tunes an encoder on the triple as a sentence, with soft prompts."),
        "baselines.pkgc",
        MASKED_LANGUAGE_MODELS,
        FINE_TUNING,
    ),
    "pmi": ModelKind(
        "PMI-tuning",
        gettext_noop("Reads sufficiency and necessity from a frozen language model, and trains only soft prompts."),
        "pmi.tuning",
        MASKED_LANGUAGE_MODELS,
        {**FINE_TUNING, "learning_rate": 1e-3, "masking": "span", "loss": "mse", "fixed_lambda": None},
    ),
}


@dataclass(frozen=True)
class Settings:
    """None leaves a choice to the model. A trained model's settings say what was chosen."""

    model: str = "quick"
    encoder: str = ""
    """A name on the Hugging Face hub, or a folder. Empty means the one that suits the data's language."""
    seed: int = 0
    train_share: float = 1.0
    """Train on a random share of each label's triples. With one seed, a larger share holds every smaller one."""
    epochs: float | None = None
    max_steps: int | None = None
    """Stop after this many steps, if the epochs have more."""
    batch_size: int | None = None
    learning_rate: float | None = None
    masking: str | None = None
    loss: str | None = None
    """`mse` is the paper's loss for its simplified set, and `pairwise` that for its original one."""
    fixed_lambda: float | None = None
    """The weight of sufficiency beside necessity. None has it learnt."""

    def __post_init__(self) -> None:
        if self.model not in MODELS:
            raise Refusal(
                "The model “{model}” is not available. Choose one of: {available}.",
                model=self.model,
                available=", ".join(MODELS),
            )
        for name in (field.name for field in fields(self)):
            if getattr(self, name) is not None and not takes(self.model, name):
                raise Refusal(
                    "The model “{model}” has no setting {setting}. These models have: {models}.",
                    model=self.model,
                    setting=name,
                    models=", ".join(model for model in MODELS if takes(model, name)),
                )
        for name, choices in (("masking", MASKINGS), ("loss", LOSSES)):
            if getattr(self, name) not in (None, *choices):
                raise Refusal(
                    "The setting {setting} must be one of: {choices}.", setting=name, choices=", ".join(choices)
                )
        for name, (lowest, highest) in RANGES.items():
            if (value := getattr(self, name)) is not None and not (math.isfinite(value) and lowest <= value <= highest):
                raise Refusal(
                    "The setting {setting} must be from {lowest} to {highest}, not {value}.",
                    setting=name,
                    lowest=lowest,
                    highest=highest,
                    value=value,
                )

    @property
    def kind(self) -> ModelKind:
        return MODELS[self.model]

    def with_defaults(self) -> "Settings":
        unset: dict = {name: value for name, value in self.kind.options.items() if getattr(self, name) is None}
        return replace(self, **unset)


RANGES = {
    "seed": (0, LARGEST_SEED),
    "train_share": (0.001, 1),
    "epochs": (0, 1_000),
    "max_steps": (1, 10_000_000),
    "batch_size": (1, 4_096),
    "learning_rate": (1e-8, 1),
    "fixed_lambda": (0, 1),
}


def takes(model: str, setting: str) -> bool:
    return setting in COMMON_OPTIONS or setting in MODELS[model].options
