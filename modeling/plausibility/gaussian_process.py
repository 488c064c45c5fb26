"""The default model: Gaussian-process regression on labels of ±1 (Rasmussen and Williams), with `kernel`.

The kernel's scales minimise the logistic loss of each training label when it is predicted from the others. That has a
closed form, so tuning needs no held-out data.
"""

from collections.abc import Iterable, Iterator
from dataclasses import fields

import numpy as np
import torch
from torch import Tensor

from modeling.plausibility.kernel import Points, Scales, kernel, starting_scales, units_of
from modeling.plausibility.lexicon import Events, Tensors
from modeling.plausibility.settings import Settings

STEPS = 60
EVENTS_PER_STEP = 500
LEARNING_RATE = 0.25
SMALLEST_NOISE = 0.01
MOST_ANCHORS = 6_000
"""Up to this many events the solution is exact. Beyond, every event is fitted through a sample of this size."""
ROWS_AT_ONCE = 500
LOG_ODDS_PER_UNIT = 4
DIRECTIONS = 256


def fit(events: Events, labels: np.ndarray, settings: Settings) -> Tensors:
    units = units_of(events)
    points, mean = Points.of(events, units), 2 * labels.mean() - 1
    targets = torch.tensor(2 * labels - 1 - mean, dtype=torch.float32)
    scales = _tuned_scales(points, targets, mean, settings.seed)
    if len(points) <= MOST_ANCHORS:
        anchors, weights = points, torch.cholesky_solve(targets[:, None], _factor(points, scales))[:, 0]
    else:
        anchors = points[np.random.default_rng(settings.seed).permutation(len(points))[:MOST_ANCHORS]]
        weights = _weights_through(anchors, points, targets, scales)
    tensors = {f"scale.{name}": scale for name, scale in scales.items()} | vars(anchors) | {"weights": weights}
    return {name: each.numpy() for name, each in tensors.items()} | units | {"mean": np.array([mean])}


def log_odds(tensors: Tensors, events: Events, settings: Settings) -> np.ndarray:
    anchors = Points(*(torch.tensor(tensors[part.name]) for part in fields(Points)))
    blocks = _blocks(Points.of(events, tensors), anchors, _scales_in(tensors))
    weights = torch.tensor(tensors["weights"])
    return LOG_ODDS_PER_UNIT * (torch.cat([block @ weights for block in blocks]).numpy() + tensors["mean"])


def held_out_log_odds(events: Events, labels: np.ndarray, folds: Iterable[list[np.ndarray]], seed: int) -> np.ndarray:
    """A row for each list of folds: every event predicted from the other folds, all from one inverse.

    The scales are tuned once, on all the labels. That suits comparisons; `crossval` tunes again for each fold.
    """
    points, mean = Points.of(events, units_of(events)), 2 * labels.mean() - 1
    targets = torch.tensor(2 * labels - 1 - mean, dtype=torch.float32)
    precision = torch.cholesky_inverse(_factor(points, _tuned_scales(points, targets, mean, seed))).numpy()
    weights, rows = precision @ targets.numpy(), []
    for shuffle in folds:
        rows.append(row := 2.0 * labels - 1)
        for fold in shuffle:
            row[fold] -= np.linalg.solve(precision[np.ix_(fold, fold)], weights[fold])
    return LOG_ODDS_PER_UNIT * np.array(rows)


def coordinates(tensors: Tensors, events: Events) -> np.ndarray:
    """Features under which the model's log odds are nearly linear, with a unit normal prior on the weights."""
    points, scales = Points.of(events, tensors), _scales_in(tensors)
    anchors = points[np.random.default_rng(0).permutation(len(points))[:DIRECTIONS]]
    factor, across = _factor(anchors, scales), torch.cat(list(_blocks(points, anchors, scales)))
    return LOG_ODDS_PER_UNIT * torch.linalg.solve_triangular(factor, across.T, upper=False).T.numpy()


def _scales_in(tensors: Tensors) -> Scales:
    return {name[6:]: torch.tensor(each) for name, each in tensors.items() if name.startswith("scale.")}


def _tuned_scales(points: Points, targets: Tensor, mean: float, seed: int) -> Scales:
    """Each step takes the events of a few verbs, so that an event is predicted from those most like it."""
    start = {name: torch.tensor(values).log() for name, values in starting_scales(points.bins.shape[1]).items()}
    logs = {name: values.clone().requires_grad_() for name, values in start.items()}
    optimizer = torch.optim.Adam(logs.values(), betas=(0.8, 0.95), foreach=True)
    random, verbs = np.random.default_rng(seed), points.rows[:, 1].numpy()
    for step in range(STEPS):
        optimizer.param_groups[0]["lr"] = LEARNING_RATE * (1 - step / STEPS)
        batch = np.argsort(random.permutation(len(points.verbs))[verbs] + random.random(len(verbs)))[:EVENTS_PER_STEP]
        scales = {name: values.exp() for name, values in logs.items()}
        covariance = kernel(points[batch], points[batch], scales) + _noise(scales) * torch.eye(len(batch))
        precision, wanted = torch.cholesky_inverse(torch.linalg.cholesky(covariance)), targets[batch]
        left_out = wanted - precision @ wanted / precision.diagonal() + mean
        misfit = 2 * torch.nn.functional.softplus(-LOG_ODDS_PER_UNIT * (wanted + mean) * left_out).sum()
        # The prior keeps a few labels from ruling the scales.
        prior = sum((logs[name] - start[name]).square().sum() for name in logs) * len(batch) / len(points)
        optimizer.zero_grad()
        (misfit + prior / 2).backward()
        optimizer.step()
    return {name: values.detach().exp() for name, values in logs.items()}


def _noise(scales: Scales) -> Tensor:
    return SMALLEST_NOISE + scales["noise"]


def _blocks(points: Points, anchors: Points, scales: Scales) -> Iterator[Tensor]:
    for start in range(0, len(points), ROWS_AT_ONCE):
        yield kernel(points[start : start + ROWS_AT_ONCE], anchors, scales)


def _factor(points: Points, scales: Scales) -> Tensor:
    covariance = torch.cat(list(_blocks(points, points, scales)))
    covariance.diagonal().add_(_noise(scales))
    return torch.linalg.cholesky(covariance)


def _weights_through(anchors: Points, points: Points, targets: Tensor, scales: Scales) -> Tensor:
    """The subset-of-regressors approximation, in memory that does not grow with the events."""
    factor = _factor(anchors, scales).double()
    normal, moments = _noise(scales) * factor @ factor.T, torch.zeros(len(anchors), dtype=torch.float64)
    for block, part in zip(_blocks(points, anchors, scales), targets.split(ROWS_AT_ONCE), strict=True):
        normal.addmm_(block.double().T, block.double())
        moments += block.double().T @ part.double()
    return torch.linalg.solve(normal, moments).float()
