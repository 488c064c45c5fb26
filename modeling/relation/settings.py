"""What a relation classifier is trained with. Needs no torch."""

import math
from dataclasses import dataclass

from modeling.encoders.language import CHINESE, ENGLISH, MULTILINGUAL, SENTENCE_ENCODERS
from modeling.schedule import Schedule

# Every round fine-tunes the encoder and reads thousands of sentences with it, so the defaults are small.
ENCODERS = {
    ENGLISH: "sentence-transformers/all-MiniLM-L6-v2",
    CHINESE: SENTENCE_ENCODERS[MULTILINGUAL],
    MULTILINGUAL: SENTENCE_ENCODERS[MULTILINGUAL],
}
EPOCHS = 3
FEWEST_STEPS = 60
SMALL_BATCH, LARGE_BATCH = 16, 32
LARGE_BATCH_FROM = 2000
# A wider network needs smaller steps: 1.3e-4 for MiniLM, 6.5e-5 for BERT-base.
RATE_TIMES_WIDTH = 0.05


@dataclass(frozen=True)
class Settings:
    """What is None follows from the data and the encoder."""

    encoder: str = ""
    epochs: float | None = None
    batch_size: int | None = None
    learning_rate: float | None = None
    max_steps: int | None = None
    blank_share: float = 0.1
    """The chance that a mention is replaced by a blank, each time it is trained on."""
    seed: int = 0

    def schedule(self, examples: int, width: int) -> Schedule:
        batch_size = self.batch_size or (LARGE_BATCH if examples >= LARGE_BATCH_FROM else SMALL_BATCH)
        epochs = self.epochs or max(EPOCHS, math.ceil(FEWEST_STEPS / math.ceil(examples / batch_size)))
        return Schedule(epochs, batch_size, self.learning_rate or RATE_TIMES_WIDTH / width, self.max_steps, self.seed)
