"""A triple in its predicate's hard template, with soft prompts: s [P0:2] p [P3:6] o [P7:11].

The prompt encoder is that of P-tuning (Liu et al., 2021), as in equation 11 of Qu et al., "Commonsense Knowledge
Salience Evaluation with a Benchmark Dataset in E-commerce".
"""

from collections.abc import Mapping
from dataclasses import dataclass

import pandas as pd
import torch
from torch import nn

from annotation.phrasing import Phrasing
from modeling.encoders.loading import Encoder, Tokens
from modeling.salience.sentences import Sentence, sentences_of

# Among token ids, prompt i is written -1 - i.
AFTER_FIRST, BEFORE_LAST, AFTER_LAST = (-1, -2, -3), (-4, -5, -6, -7), (-8, -9, -10, -11, -12)
PROMPTS = 12
CONCEPTS = ("subject", "object")


@dataclass(frozen=True)
class Layout:
    tokens: Tokens
    subject: tuple[int, ...]
    """Positions in `tokens`."""
    object: tuple[int, ...]


def layouts_of(
    triples: pd.DataFrame, phrasings: Mapping[str, Phrasing], encoder: Encoder, prompts: bool
) -> list[Layout]:
    sentences = [with_leading_spaces(sentence) for sentence in sentences_of(triples, phrasings)]
    tokens_of = encoder.tokens_of(text for sentence in sentences for text, _ in sentence)
    opening, closing, room = encoder.opening, encoder.separator, encoder.max_tokens - PROMPTS - 2
    unknown = (encoder.tokenizer.unk_token_id or 0,)

    def layout(sentence: Sentence) -> Layout:
        first, *_, last = (place for place, (_, field) in enumerate(sentence) if field in CONCEPTS)
        tokens, spans = list(opening), {field: list[int]() for field in CONCEPTS}
        for place, (text, field) in enumerate(sentence):
            piece = tokens_of[text][: max(1, room // len(sentence))]
            if prompts and place == last:
                tokens += BEFORE_LAST
            if field in CONCEPTS:
                piece = piece or unknown
                spans[field] += range(len(tokens), len(tokens) + len(piece))
            tokens += piece
            if prompts:
                tokens += {first: AFTER_FIRST, last: AFTER_LAST}.get(place, ())
        return Layout((*tokens, *closing), tuple(spans["subject"]), tuple(spans["object"]))

    return [layout(sentence) for sentence in sentences]


def with_leading_spaces(sentence: Sentence) -> Sentence:
    """Byte-level tokenizers take a space as part of the word that follows it."""
    pieces, space = [], ""
    for text, field in sentence:
        pieces.append((space + text.rstrip(), field))
        space = " " if text != text.rstrip() else ""
    return tuple((text if text.strip() else "", field) for text, field in pieces)


class PromptEncoder(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.raw = nn.Parameter(torch.randn(PROMPTS, width))
        self.lstm = nn.LSTM(width, width // 2, bidirectional=True)
        self.mlp = nn.Sequential(nn.Linear(width // 2 * 2, width), nn.ReLU(), nn.Linear(width, width))

    def forward(self) -> torch.Tensor:
        return self.mlp(self.lstm(self.raw)[0])


def embedded(tokens: torch.Tensor, words: nn.Module, prompts: torch.Tensor | None) -> torch.Tensor:
    vectors = words(tokens.clamp(min=0))
    if prompts is None:
        return vectors
    return torch.where(tokens[..., None] < 0, prompts[(-1 - tokens).clamp(min=0)], vectors)
