"""NN and NN+WK: Wang, Durrett and Erk, "Modeling Semantic Plausibility by Injecting World Knowledge", section 5.

NN (equation 1) is one hidden layer on the three word vectors. WK is one on the comparisons of subject and object
(equations 2 and 3). Equation 4 joins the two in a ReLU layer, which is read here as feeding the output layer.
"""

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from modeling.plausibility.lexicon import Events, Tensors
from modeling.plausibility.logistic import side_by_side
from modeling.plausibility.settings import Settings

HIDDEN = 32
EMBEDDING = 8
WIDEST_DIFFERENCE = 6
STEPS = 50
LEARNING_RATE = 0.03
WEIGHT_DECAY = 3e-4


def fit(events: Events, labels: np.ndarray, settings: Settings) -> Tensors:
    words, comparisons = _inputs(events, settings)
    shapes: dict[str, tuple[int, ...]] = {"nn": (words.shape[1], HIDDEN), "nn_bias": (HIDDEN,), "out": (HIDDEN,)}
    if settings.kind.uses_bins:
        attributes, values = comparisons.shape[1:]
        if settings.inputs == "embedded":
            shapes["embedding"], values = (attributes, values, EMBEDDING), EMBEDDING
        shapes |= {"wk": (attributes, values, HIDDEN), "wk_bias": (HIDDEN,)}
        shapes |= {"joint": (2 * HIDDEN, HIDDEN), "joint_bias": (HIDDEN,)}
    random = torch.Generator().manual_seed(settings.seed)
    weights = {name: 0.1 * torch.randn(shape, generator=random) for name, shape in (shapes | {"bias": (1,)}).items()}
    parameters = [each.requires_grad_() for each in weights.values()]
    optimizer = torch.optim.Adam(parameters, LEARNING_RATE, weight_decay=WEIGHT_DECAY, fused=True)
    targets = torch.tensor(labels, dtype=torch.float32)
    for _ in range(STEPS):
        optimizer.zero_grad()
        binary_cross_entropy_with_logits(_forward(weights, words, comparisons), targets).backward()
        optimizer.step()
    return {name: each.detach().numpy() for name, each in weights.items()}


def log_odds(tensors: Tensors, events: Events, settings: Settings) -> np.ndarray:
    return _forward({name: torch.tensor(each) for name, each in tensors.items()}, *_inputs(events, settings)).numpy()


def _inputs(events: Events, settings: Settings) -> tuple[Tensor, Tensor]:
    """The word vectors, and each attribute's comparison one-hot."""
    widest = 1 if settings.scheme == "3-level" else WIDEST_DIFFERENCE
    values = events.differences.round().clip(-widest, widest).astype(int) + widest
    one_hot = np.eye(2 * widest + 1, dtype=np.float32)[values]
    return torch.tensor(side_by_side(events), dtype=torch.float32), torch.tensor(one_hot)


def _forward(weights: dict[str, Tensor], words: Tensor, comparisons: Tensor) -> Tensor:
    hidden = torch.addmm(weights["nn_bias"], words, weights["nn"]).relu()
    if "wk" in weights:
        # Looking up embeddings and then multiplying is the same as multiplying the tables first, which is less work.
        layer = weights["embedding"] @ weights["wk"] if "embedding" in weights else weights["wk"]
        knowledge = torch.addmm(weights["wk_bias"], comparisons.flatten(1), layer.flatten(0, 1)).relu()
        hidden = torch.addmm(weights["joint_bias"], torch.cat([hidden, knowledge], dim=1), weights["joint"]).relu()
    return hidden @ weights["out"] + weights["bias"]
