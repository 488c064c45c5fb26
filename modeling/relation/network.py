"""The "entity markers, entity start" network of Baldini Soares et al. (Matching the Blanks, 2019)."""

from collections.abc import Sequence

import torch
from torch import nn

from modeling.encoders.batching import padded
from modeling.encoders.loading import Encoder
from modeling.relation.marking import OBJECT_START, OWN_TOKENS, SUBJECT_START, Marked, Sentence, Tokens, mark

LONGEST_SENTENCE = 128
DROPOUT = 0.1
# Starting from signs that the encoder has seen around words, the markers are of use from the first step.
FIRST_MEANINGS = dict(zip(OWN_TOKENS, "[]()_", strict=True))
NEW_LAYER_RATES = {"head.": 10.0, "own_tokens": 10.0}


class MarkerNetwork(nn.Module):
    """Classifies the states at the two start markers, the subject's first."""

    def __init__(self, encoder: Encoder, relations: int) -> None:
        super().__init__()
        self.encoder, self.body = encoder, encoder.network
        self.width, self.device = self.body.config.hidden_size, self.body.device
        # The vocabulary is most of a multilingual encoder's weights, and a few labels touch little of it.
        words = self.body.get_input_embeddings().requires_grad_(False)
        signs = encoder.tokens_of(FIRST_MEANINGS.values())
        first = torch.tensor([signs[FIRST_MEANINGS[token]][-1] for token in OWN_TOKENS], device=self.device)
        self.own_tokens = nn.Parameter(words(first))
        self.head = nn.Sequential(nn.Dropout(DROPOUT), nn.Linear(2 * self.width, relations)).to(self.device)

    def read(self, sentences: Sequence[Sentence]) -> list[Marked]:
        encoder = self.encoder
        room = min(LONGEST_SENTENCE, encoder.max_tokens) - len(encoder.opening + encoder.separator)
        return mark(sentences, encoder.tokens_of, room)

    def forward(self, sequences: Sequence[Tokens]) -> torch.Tensor:
        """The logits of each relation."""
        encoder = self.encoder
        whole = [encoder.opening + sequence + encoder.separator for sequence in sequences]
        tokens, mask = padded(whole, self.device, encoder.tokenizer.pad_token_id or 0)
        words = self.body.get_input_embeddings()(tokens.clamp(min=0))
        vectors = torch.where((tokens < 0)[..., None], self.own_tokens[(-tokens - 1).clamp(min=0)], words)
        states = self.body(inputs_embeds=vectors, attention_mask=mask).last_hidden_state
        return self.head(torch.cat([states[tokens == SUBJECT_START], states[tokens == OBJECT_START]], dim=1))
