"""A frozen masked language model that works only at the positions that are read."""

import threading
from collections.abc import Sequence
from typing import Any

import torch

from modeling.encoders.batching import padded
from modeling.encoders.loading import Encoder
from modeling.salience.pmi.passes import Pass
from modeling.salience.prompts import embedded

# In these, everything after the last layer's attention works on one position at a time.
BERT_LAYOUT = {"bert", "camembert", "electra", "ernie", "roberta", "roformer", "xlm-roberta"}


class LanguageModel:
    """Not a torch module, so that training neither changes it nor turns its dropout on."""

    def __init__(self, encoder: Encoder) -> None:
        self.network = encoder.network.requires_grad_(False)
        self.padding = encoder.tokenizer.pad_token_id or 0
        self.wanted = threading.local()
        body = self.network.base_model
        if self.network.config.model_type in BERT_LAYOUT:
            body.encoder.layer[-1].attention.output.register_forward_pre_hook(self.narrow_inputs)
        else:
            body.register_forward_hook(self.narrow_output)

    def narrow_inputs(self, _: torch.nn.Module, inputs: tuple[torch.Tensor, ...]) -> tuple[torch.Tensor, ...]:
        return tuple(states[self.wanted.places][None] for states in inputs)

    def narrow_output(self, _: torch.nn.Module, inputs: object, output: Any) -> None:
        output.last_hidden_state = output.last_hidden_state[self.wanted.places][None]

    def read(self, passes: Sequence[Pass], prompts: torch.Tensor | None) -> tuple[torch.Tensor, torch.Tensor]:
        """For every reading, its `total` and its log probability."""
        device, places = self.network.device, dict[tuple[int, int], int]()
        readings = [
            (places.setdefault((row, position), len(places)), token, total)
            for row, (_, its_readings) in enumerate(passes)
            for position, token, total in its_readings
        ]
        self.wanted.places = torch.tensor(list(places), device=device).unbind(dim=1)
        tokens, mask = padded([tokens for tokens, _ in passes], device, self.padding)
        vectors = embedded(tokens, self.network.get_input_embeddings(), prompts)
        logits = self.network(inputs_embeds=vectors, attention_mask=mask).logits[0]
        place, token, total = torch.tensor(readings, device=device).unbind(dim=1)
        return total, logits.float().log_softmax(dim=1)[place, token]
