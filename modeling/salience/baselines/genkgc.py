"""GenKGC (Xie et al., 2022): a BART's encoder and decoder read KG-BERT's input. The last [SEP] is classified."""

from collections.abc import Sequence

import pandas as pd
import torch

from modeling.encoders.files import EncoderFiles
from modeling.encoders.loading import Encoder, load_encoder_and_decoder
from modeling.salience.baselines.classifier import Classifier, Example


class GenKgc(Classifier):
    @staticmethod
    def load(files: EncoderFiles) -> Encoder:
        return load_encoder_and_decoder(files)

    def examples(self, triples: pd.DataFrame) -> list[Example]:
        return [(self.joined(*fields),) for fields in self.triple_tokens(triples)]

    def forward(self, examples: Sequence[Example]) -> torch.Tensor:
        tokens, mask = self.batch_of([sequence for (sequence,) in examples])
        start = self.network.config.decoder_start_token_id
        decoder_tokens, _ = self.batch_of([(start, *sequence) for (sequence,) in examples])
        output = self.network(input_ids=tokens, attention_mask=mask, decoder_input_ids=decoder_tokens, use_cache=False)
        # The decoder looks only backwards, so its padding needs no mask.
        return self.head(output.last_hidden_state[range(len(examples)), mask.sum(dim=1)])[:, 0]


train, restore = GenKgc.trained, GenKgc.restored
