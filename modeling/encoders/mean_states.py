"""A vector for each text, from an encoder that loads only for the texts that are not cached on disk."""

from collections.abc import Generator, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from modeling.encoders.cache import FeatureCache
from modeling.encoders.files import find_encoder
from projects.errors import gettext_noop
from projects.progress import Progress

if TYPE_CHECKING:
    from modeling.encoders.loading import Encoder

ENCODING = gettext_noop("Encoding words and events")


class MeanStates:
    """Each text's mean state, at a share of the encoder's depth."""

    def __init__(self, name: str, revision: str, cache: Path, depth: float = 1) -> None:
        self.name, self.revision, self.depth = name, revision, depth
        self.cache = FeatureCache(cache, f"mean state at {depth:.2f} {revision}")
        self.encoder: Encoder | None = None

    def of(self, texts: Sequence[str], progress: Progress) -> np.ndarray:
        stored = self.cache.fill(texts, partial(self._encode, progress=progress), partial(progress, ENCODING))
        return np.stack([np.frombuffer(stored[text], np.float16) for text in texts], dtype=np.float32)

    def _encode(self, texts: list[str], progress: Progress) -> Generator[dict[str, bytes]]:
        import torch

        from modeling.encoders.batching import run_batches, unpadded_batches
        from modeling.encoders.loading import load_encoder

        self.encoder = self.encoder or load_encoder(find_encoder(self.name, self.revision, progress), self.depth)
        encoder = self.encoder
        tokens, device = encoder.tokens_of(texts), encoder.network.device
        rows = [(*encoder.opening, *tokens[text][: encoder.max_tokens - 2], *encoder.separator) for text in texts]

        def run(batch: list[int]) -> np.ndarray:
            states = encoder.network(torch.tensor([rows[place] for place in batch], device=device)).last_hidden_state
            return torch.nn.functional.normalize(states.mean(dim=1)).half().cpu().numpy()

        with closing(run_batches(run, unpadded_batches(list(map(len, rows)), device), device)) as batches:
            for places, vectors in batches:
                yield {texts[place]: vector.tobytes() for place, vector in zip(places, vectors, strict=True)}
