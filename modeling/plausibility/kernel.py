"""How alike two events are: their verbs must be alike, and so must their nouns and the way those compare.

Smaller terms cover what holds for any verb, and what an encoder makes of the event as a whole.
Every weight and scale is positive, and is tuned on the training events. Sums and products of kernels are kernels.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np
import torch
from torch import Tensor

from modeling.plausibility.lexicon import Events, Tensors

Scales = dict[str, Tensor]


def starting_scales(attributes: int) -> dict[str, list[float]]:
    return {
        "sharpness": [0.3, 1.2, 0.3],
        "subject_bins": [0.3] * attributes,
        "object_bins": [0.3] * attributes,
        "subject_mix": [0.3, 0.3],
        "object_mix": [0.3, 0.3],
        "relation": [0.3] * (2 * attributes) + [0.1] * 3,
        "nouns": [0.5, 0.5, 0.5, 0.3, 0.1],
        "verb": [0.05, 0.2, 0.05],
        "any_verb": [0.03, 0.03],
        "affinity": [0.1] * 3,
        "whole": [0.2, 1.5, 0.5],
        "noise": [0.1],
    }


def units_of(events: Events) -> Tensors:
    return {"spread": np.maximum(events.bins.std(axis=0), 0.25), "centre": events.wholes.mean(axis=0)}


@dataclass(frozen=True)
class Points:
    """Events as the kernel reads them."""

    nouns: Tensor
    verbs: Tensor
    bins: Tensor
    rows: Tensor
    relation: Tensor
    """Bin differences, their signs, and three affinities: the cosines between an event's words."""
    wholes: Tensor

    @classmethod
    def of(cls, events: Events, units: Tensors) -> "Points":
        """`units` are `units_of` the training events."""
        nouns, verbs, spread = events.nouns.vectors, events.verbs.vectors, units["spread"]
        subjects, predicates, objects = events.rows.T
        pairs = ((nouns[subjects], verbs[predicates]), (nouns[objects], verbs[predicates]))
        cosines = [np.einsum("ij,ij->i", *pair) for pair in (*pairs, (nouns[subjects], nouns[objects]))]
        differences = events.differences
        relation = np.column_stack([differences / spread, differences.clip(-1, 1), 10 * np.column_stack(cosines)])
        numbers = partial(torch.tensor, dtype=torch.float32)
        wholes = torch.nn.functional.normalize(numbers(events.wholes - units["centre"]))
        words = numbers(nouns), numbers(verbs), numbers(events.bins / spread)
        return cls(*words, torch.tensor(events.rows), numbers(relation), wholes)

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, which: np.ndarray | slice) -> "Points":
        return Points(self.nouns, self.verbs, self.bins, self.rows[which], self.relation[which], self.wholes[which])


def kernel(first: Points, second: Points, scales: Scales) -> Tensor:
    subjects = _nouns(first, second, 0, scales["sharpness"][0], scales["subject_bins"], scales["subject_mix"])
    objects = _nouns(first, second, 2, scales["sharpness"][2], scales["object_bins"], scales["object_mix"])
    relation = _rational_quadratic(first.relation * scales["relation"], second.relation * scales["relation"])
    by_subject, by_object, by_both, by_relation, without_relation = scales["nouns"]
    nouns = subjects * (by_subject + by_both * objects) + by_object * objects
    nouns = nouns * (relation + without_relation) + by_relation * relation
    any_verb = scales["any_verb"][0] * subjects + scales["any_verb"][1] * objects
    affinity = (first.relation[:, -3:] * scales["affinity"] ** 2) @ second.relation[:, -3:].T
    by_whole, sharpness, alone = scales["whole"]
    wholes = by_whole * torch.exp(sharpness * (first.wholes @ second.wholes.T - 1)) * (alone + relation)
    return _verbs(first, second, scales["sharpness"][1], scales["verb"]) * nouns + any_verb + affinity + wholes


def _nouns(first: Points, second: Points, role: int, sharpness: Tensor, bin_scales: Tensor, mix: Tensor) -> Tensor:
    (ours, rows), (theirs, columns) = (each.rows[:, role].unique(return_inverse=True) for each in (first, second))
    meaning = torch.exp(sharpness * (first.nouns[ours] @ second.nouns[theirs].T - 1))
    bins = _rational_quadratic(first.bins[ours] * bin_scales, second.bins[theirs] * bin_scales)
    return _spread_out(meaning * (mix[0] + bins) + mix[1] * bins, rows, columns)


def _verbs(first: Points, second: Points, sharpness: Tensor, mix: Tensor) -> Tensor:
    (ours, rows), (theirs, columns) = (each.rows[:, 1].unique(return_inverse=True) for each in (first, second))
    distance = 1 - first.verbs[ours] @ second.verbs[theirs].T
    return _spread_out(mix[0] + mix[1] * torch.exp(-sharpness * distance) + mix[2] * (distance < 1e-4), rows, columns)


def _spread_out(by_word: Tensor, rows: Tensor, columns: Tensor) -> Tensor:
    """Words repeat, so each pair of words is compared once."""
    return by_word.index_select(1, columns).index_select(0, rows)


def _rational_quadratic(first: Tensor, second: Tensor) -> Tensor:
    lengths = (1 + first.square().sum(dim=1))[:, None] + second.square().sum(dim=1)
    return torch.addmm(lengths, first, second.T, alpha=-2).reciprocal()
