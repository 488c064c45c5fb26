"""PKGC (Lv et al., 2022): the triple in its hard template with soft prompts, classified from the state of [CLS]."""

from collections.abc import Sequence

import pandas as pd
import torch
from torch import nn

from modeling.salience.baselines.classifier import Classifier, Example
from modeling.salience.prompts import PROMPTS, embedded, layouts_of

PROMPT_SPREAD = 0.02


class Pkgc(Classifier):
    def add_layers(self, width: int) -> None:
        super().add_layers(width)
        self.prompts = nn.Embedding(PROMPTS, self.network.get_input_embeddings().embedding_dim)
        nn.init.normal_(self.prompts.weight, std=PROMPT_SPREAD)

    def examples(self, triples: pd.DataFrame) -> list[Example]:
        return [(layout.tokens,) for layout in layouts_of(triples, self.setup.phrasings, self.encoder, prompts=True)]

    def forward(self, examples: Sequence[Example]) -> torch.Tensor:
        tokens, mask = self.batch_of([sequence for (sequence,) in examples])
        vectors = embedded(tokens, self.network.get_input_embeddings(), self.prompts.weight)
        return self.head(self.network(inputs_embeds=vectors, attention_mask=mask).last_hidden_state[:, 0])[:, 0]


train, restore = Pkgc.trained, Pkgc.restored
