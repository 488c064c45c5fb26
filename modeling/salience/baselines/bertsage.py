"""BERTSAGE (Fang et al., 2021): s, p and o are encoded apart, each concept beside the mean of its neighbours.

The graph is that of train, whatever the labels, plus the triple being scored. As in GraphSAGE, neighbours are sampled.
"""

import random
from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import Any

import pandas as pd
import torch
from torch import nn

from modeling.salience.baselines.classifier import Classifier, Example, texts_of

NEIGHBOURS = 3
# In an example, this stands between the subject's neighbours and the object's.
BORDER = ()


class BertSage(Classifier):
    @staticmethod
    def facts_of(train: pd.DataFrame, seed: int) -> dict[str, Any]:
        graph = defaultdict(set)
        for subject, object_ in zip(texts_of(train, "subject"), texts_of(train, "object"), strict=True):
            graph[subject].add(object_)
            graph[object_].add(subject)
        chance = random.Random(seed)
        samples = {name: chance.sample(sorted(near), min(NEIGHBOURS, len(near))) for name, near in graph.items()}
        return {"neighbours": samples}

    def add_layers(self, width: int) -> None:
        self.head = nn.Linear(5 * width, 1)

    def examples(self, triples: pd.DataFrame) -> list[Example]:
        def neighbours(concept: str, partner: str) -> list[str]:
            return list(dict.fromkeys([partner, *self.facts["neighbours"].get(concept, [])]))[:NEIGHBOURS]

        rows = [
            ([s, p, o, *neighbours(s, o)], neighbours(o, s))
            for s, p, o in zip(*(texts_of(triples, field) for field in ("subject", "predicate", "object")), strict=True)
        ]
        texts = list({text: None for left, right in rows for text in left + right})
        sequence = {text: self.joined(tokens) for text, tokens in zip(texts, self.field_tokens(texts), strict=True)}
        return [
            (*(sequence[text] for text in left), BORDER, *(sequence[text] for text in right)) for left, right in rows
        ]

    def forward(self, examples: Sequence[Example]) -> torch.Tensor:
        groups = []
        for example in examples:
            border = example.index(BORDER, 3)
            groups += [example[:1], example[3:border], example[1:2], example[2:3], example[border + 1 :]]
        states = self.first_states([sequence for group in groups for sequence in group])
        means = [states[start:end].mean(dim=0) for start, end in pairwise([0, *accumulate(map(len, groups))])]
        return self.head(torch.stack(means).view(len(examples), -1))[:, 0]


train, restore = BertSage.trained, BertSage.restored
