"""Reads from a frozen encoder how the subject and the object of a sentence bear on each other.

A change to what is computed here needs a new `features.RECIPE`.
"""

from collections.abc import Generator, Sequence

import numpy as np
import torch
from torch.nn.functional import cosine_similarity, normalize

from modeling.encoders.batching import run_batches, unpadded_batches
from modeling.encoders.files import EncoderFiles, describe, unusable
from modeling.encoders.loading import load_encoder
from modeling.salience.attention import attention_details
from modeling.salience.sentences import Sentence, character_spans

# The top layers serve the pretraining task, and added nothing to AUC on dev.
DEPTH = 5 / 6


class Probe:
    def __init__(self, files: EncoderFiles, with_attention: bool) -> None:
        self.encoder, self.with_attention = load_encoder(files, DEPTH), with_attention
        try:
            list(self.batches([(("a", "subject"), (" ", ""), ("b", "object"))]))
        except Exception as error:  # Any model loads, also one for images or one without attention.
            raise unusable(files.name, describe(error)) from error

    def batches(self, sentences: Sequence[Sentence]) -> Generator[tuple[list[int], dict[str, np.ndarray]]]:
        """Positions in `sentences`, with their blocks of features. Close it to stop early."""
        tokens = self.encoder.tokenizer(
            ["".join(text for text, _ in sentence) for sentence in sentences],
            truncation=True,
            max_length=self.encoder.max_tokens,
            return_offsets_mapping=True,
        )
        ids, offsets = tokens["input_ids"], tokens["offset_mapping"]
        device = self.encoder.network.device

        def run(batch: list[int]) -> dict[str, np.ndarray]:
            subject, object_ = (
                torch.tensor([token_mask(sentences[p], field, offsets[p]) for p in batch], device=device)
                for field in ("subject", "object")
            )
            return self.read(torch.tensor([ids[p] for p in batch], device=device), subject, object_)

        return run_batches(run, unpadded_batches([len(row) for row in ids], device), device)

    def read(self, ids: torch.Tensor, subject: torch.Tensor, object_: torch.Tensor) -> dict[str, np.ndarray]:
        output = self.encoder.network(input_ids=ids, output_attentions=True, output_hidden_states=True)
        links = [attention_between(heads, subject, object_) for heads in output.attentions]
        links += [similarity_between(layer, subject, object_) for layer in output.hidden_states]
        states = [span_mean(output.last_hidden_state, span) for span in (subject, object_)]
        blocks = {"links": links, "states": states}
        if self.with_attention:
            blocks["attention"] = [attention_details(heads, subject, object_) for heads in output.attentions]
        return {name: torch.cat(parts, dim=1).half().cpu().numpy() for name, parts in blocks.items()}


def token_mask(sentence: Sentence, field: str, offsets: Sequence[tuple[int, int]]) -> list[bool]:
    spans = character_spans(sentence, field)
    return [any(start < last and first < end for first, last in spans) for start, end in offsets]


def span_mean(values: torch.Tensor, span: torch.Tensor) -> torch.Tensor:
    """(batch, tokens, width) to (batch, width). A span that truncation removed gives zeros."""
    return (values * span[:, :, None]).sum(1) / span.sum(1, keepdim=True).clamp(min=1)


def attention_between(heads: torch.Tensor, subject: torch.Tensor, object_: torch.Tensor) -> torch.Tensor:
    """For each head, the share of the subject's attention that goes to the object, and the reverse."""
    shares = [
        span_mean(torch.einsum("bhqk,bk->bqh", heads, target.float()), source)
        for source, target in ((subject, object_), (object_, subject))
    ]
    # Most shares are near zero; the root spreads them out.
    return torch.cat(shares, dim=1).sqrt()


def similarity_between(states: torch.Tensor, subject: torch.Tensor, object_: torch.Tensor) -> torch.Tensor:
    """Cosines: of the two spans, of their closest tokens, and of each span's tokens to their best matches."""
    directions = normalize(states, dim=-1)
    cosines = (directions @ directions.mT).masked_fill(~(subject[:, :, None] & object_[:, None, :]), -1)
    return torch.cat(
        [
            cosine_similarity(span_mean(states, subject), span_mean(states, object_))[:, None],
            cosines.amax(dim=(1, 2))[:, None],
            span_mean(cosines.amax(dim=2)[:, :, None], subject),
            span_mean(cosines.amax(dim=1)[:, :, None], object_),
        ],
        dim=1,
    )
