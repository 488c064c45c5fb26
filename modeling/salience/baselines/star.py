"""StAR (Wang et al., 2021): u from [CLS] s [SEP] p [SEP], v from [CLS] o [SEP], and then [u; u × v; u − v; v]."""

from collections.abc import Sequence

import pandas as pd
import torch
from torch import nn

from modeling.salience.baselines.classifier import Classifier, Example


class Star(Classifier):
    def add_layers(self, width: int) -> None:
        self.head = nn.Sequential(nn.Linear(4 * width, width), nn.ReLU(), nn.Linear(width, 1))

    def examples(self, triples: pd.DataFrame) -> list[Example]:
        return [(self.joined(s, p), self.joined(o)) for s, p, o in self.triple_tokens(triples)]

    def forward(self, examples: Sequence[Example]) -> torch.Tensor:
        u, v = (self.first_states(side) for side in zip(*examples, strict=True))
        return self.head(torch.cat([u, u * v, u - v, v], dim=1))[:, 0]


train, restore = Star.trained, Star.restored
