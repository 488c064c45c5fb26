"""What a person chooses about a model. The web process imports this, so it imports no torch."""

from dataclasses import dataclass

from projects.errors import Refusal

MODELS = ("default", "quick")


@dataclass(frozen=True)
class Settings:
    model: str = "default"
    encoder: str = ""
    """A name on the Hugging Face hub, or a folder. Empty means the one that suits the data's language."""
    seed: int = 0

    def __post_init__(self) -> None:
        if self.model not in MODELS:
            raise Refusal(
                "The model “{model}” is not available. Choose one of: {available}.",
                model=self.model,
                available=", ".join(MODELS),
            )
