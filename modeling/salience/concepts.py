"""How alike subject and object are when each is read alone: in meaning, and in spelling."""

import re
from collections.abc import Generator, Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import safetensors.numpy

from modeling.encoders.cache import FeatureCache
from modeling.encoders.files import find_encoder
from modeling.salience.features import ENCODING, RECIPE
from projects.progress import Progress, portion

if TYPE_CHECKING:
    from modeling.encoders.loading import Encoder

WORD_OR_HAN = re.compile(r"[\u3400-\u9fff]|[^\W\u3400-\u9fff]+")
SMALLEST_NORM = 1e-6


class ConceptSource:
    def __init__(self, encoder: str, revision: str, cache: Path) -> None:
        self.name, self.revision = encoder, revision
        self.cache = FeatureCache(cache, f"concepts {RECIPE} {revision}")
        self.encoder: Encoder | None = None

    def states(self, concepts: Sequence[str], progress: Progress) -> np.ndarray:
        """(concepts, layers, width): the mean state at each layer."""
        stored = self.cache.fill(
            concepts, lambda missing: self.encode(missing, progress), lambda share: progress(ENCODING, share)
        )
        return np.stack([safetensors.numpy.load(stored[concept])["states"] for concept in concepts])

    def encode(self, concepts: list[str], progress: Progress) -> Generator[dict[str, bytes]]:
        import torch

        from modeling.encoders.batching import run_batches, unpadded_batches
        from modeling.encoders.loading import load_encoder

        self.encoder = self.encoder or load_encoder(find_encoder(self.name, self.revision, portion(progress, 0, 0)))
        network = self.encoder.network
        ids = self.encoder.tokenizer(concepts, truncation=True, max_length=self.encoder.max_tokens)["input_ids"]

        def run(batch: list[int]) -> np.ndarray:
            tokens = torch.tensor([ids[place] for place in batch], device=network.device)
            layers = network(input_ids=tokens, output_hidden_states=True).hidden_states
            return torch.stack([layer.mean(dim=1) for layer in layers], dim=1).half().cpu().numpy()

        batches = unpadded_batches([len(row) for row in ids], network.device)
        with closing(run_batches(run, batches, network.device)) as results:
            for places, states in results:
                rows = zip(places, states, strict=True)
                yield {concepts[place]: safetensors.numpy.save({"states": row}) for place, row in rows}


def cosines(states: np.ndarray, centre: np.ndarray, subjects: np.ndarray, objects: np.ndarray) -> np.ndarray:
    """One for each pair of rows of `states` and each layer. Uncentred, all states point much the same way."""
    columns = []
    for layer, its_centre in enumerate(centre):
        directions = states[:, layer] - its_centre
        directions /= np.maximum(np.linalg.norm(directions, axis=1, keepdims=True), SMALLEST_NORM)
        columns.append(np.einsum("ij,ij->i", directions[subjects], directions[objects]))
    return np.column_stack(columns)


def overlap(subject: str, object_: str) -> list[float]:
    """Their lengths, and what they share. A Chinese character counts as a word."""
    s, o = (WORD_OR_HAN.findall(text) or [text] for text in (subject, object_))
    shared = set(s) & set(o)

    def in_subject(words: list[str]) -> bool:
        return any(s[start : start + len(words)] == words for start in range(len(s)))

    sizes = [len(s), len(o), len(shared) / len(set(o))]
    return [*sizes, bool(shared), s[:2] == o[:2], s[-1] in o, *map(in_subject, (o, o[:2], o[-2:], o[-1:]))]
