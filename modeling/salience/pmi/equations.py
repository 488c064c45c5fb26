"""Equations 4 to 6, 12 and 13 of Qu et al., "Commonsense Knowledge Salience Evaluation with a Benchmark Dataset in
E-commerce". The paper's s is the concept that one thinks of, and its o what one associates with it.
"""

from typing import NamedTuple

import torch

ALPHA = 0.66
GAMMA = 0.1
# Reached only when the language model is certain of both concepts.
SMALLEST_DENOMINATOR = 1e-6


class Factors(NamedTuple):
    salience: torch.Tensor
    sufficiency: torch.Tensor
    necessity: torch.Tensor


def factors_of(likelihoods: torch.Tensor, weight: torch.Tensor) -> Factors:
    """The columns are log P(o|s,p), log P(s|p,o), log P(o|p) and log P(s|p). `weight` is λ."""
    o_given_s, s_given_o, o_alone, s_alone = likelihoods.unbind(dim=1)
    necessity = (s_given_o - ALPHA * s_alone) / (-s_given_o - ALPHA * o_alone).clamp(min=SMALLEST_DENOMINATOR)
    sufficiency = (o_given_s - ALPHA * o_alone) / (-o_given_s - ALPHA * s_alone).clamp(min=SMALLEST_DENOMINATOR)
    return Factors(weight * sufficiency + (1 - weight) * necessity, sufficiency, necessity)


def squared_error(predicted: Factors, labelled: Factors) -> torch.Tensor:
    return (predicted.salience - labelled.salience).square().mean()


def pairwise_loss(predicted: Factors, labelled: Factors) -> torch.Tensor:
    salience, sufficiency, necessity = map(misordering, predicted, labelled)
    return salience + GAMMA * (sufficiency + necessity)


def misordering(scores: torch.Tensor, labels: torch.Tensor) -> torch.Tensor:
    """log(1 + Σ exp(scores[j] - scores[i])) over the pairs where labels[i] > labels[j]. A NaN label is in no pair."""
    gaps = (scores[None, :] - scores[:, None])[labels[:, None] > labels[None, :]]
    return torch.cat([gaps.new_zeros(1), gaps]).logsumexp(dim=0)
