"""KG-BERT (Yao et al., 2019): [CLS] s [SEP] p [SEP] o [SEP], classified from the state of [CLS]."""

from collections.abc import Sequence

import pandas as pd
import torch

from modeling.encoders.batching import padded
from modeling.salience.baselines.classifier import Classifier, Example


class KgBert(Classifier):
    def examples(self, triples: pd.DataFrame) -> list[Example]:
        separator = self.encoder.separator
        return [(self.joined(s), p + separator, o + separator) for s, p, o in self.triple_tokens(triples)]

    def forward(self, examples: Sequence[Example]) -> torch.Tensor:
        tokens, mask = self.batch_of([s + p + o for s, p, o in examples])
        inputs = {"input_ids": tokens, "attention_mask": mask}
        if getattr(self.network.config, "type_vocab_size", 0) > 1:
            # The two concepts share one segment, and the predicate has the other.
            segments = [[0] * len(s) + [1] * len(p) + [0] * len(o) for s, p, o in examples]
            inputs["token_type_ids"] = padded(segments, self.device)[0]
        return self.head(self.network(**inputs).last_hidden_state[:, 0])[:, 0]


train, restore = KgBert.trained, KgBert.restored
