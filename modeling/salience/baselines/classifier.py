"""What the five baselines share: a network that is fine-tuned whole, with cross-entropy.

They follow appendix D of Qu et al., "Commonsense Knowledge Salience Evaluation with a Benchmark Dataset in E-commerce".
"""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
import torch
from torch import nn
from torch.nn.functional import binary_cross_entropy_with_logits

from modeling.encoders.batching import padded, run_all
from modeling.encoders.files import EncoderFiles, describe, unusable
from modeling.encoders.loading import Encoder, Tokens, load_encoder
from modeling.salience.features import LOADING
from modeling.salience.parameters import restore_parameters, trained_parameters
from modeling.salience.scorer import LOG_ODDS, Lesson, Setup, Stored
from modeling.salience.sentences import FIELDS, field_text
from modeling.training_loop import fit
from projects.progress import Progress

Example = tuple[Tokens, ...]
"""The sequences that the encoder reads for one triple."""

# What is not pretrained has further to go.
NEW_LAYER_RATES = {"head.": 10.0, "prompts.": 10.0}
SPECIAL_TOKENS = 5
TRIAL = pd.DataFrame([["a", "b", "c"]], columns=FIELDS)


class Classifier(nn.Module):
    """A subclass defines `add_layers`, `examples`, and `forward` from examples to log odds."""

    def __init__(self, setup: Setup, facts: dict[str, Any]) -> None:
        super().__init__()
        self.setup, self.facts = setup, facts
        files = setup.encoder_files()
        self.encoder = self.load(files)
        self.network, self.device = self.encoder.network, self.encoder.network.device
        torch.manual_seed(setup.settings.seed)
        try:
            self.add_layers(self.network.config.hidden_size)
            self.to(self.device).eval()
            with torch.no_grad():
                self(self.examples(TRIAL))
        except Exception as error:  # Any model loads, also one for images.
            raise unusable(files.name, describe(error)) from error

    @classmethod
    def trained(cls, setup: Setup, lesson: Lesson) -> Self:
        lesson.progress(LOADING, 0)
        classifier = cls(setup, cls.facts_of(lesson.train, setup.settings.seed))
        classifier.learn(lesson)
        return classifier

    @classmethod
    def restored(cls, setup: Setup, stored: Stored) -> Self:
        classifier = cls(setup, stored.facts)
        restore_parameters(classifier, stored.tensors)
        return classifier

    @staticmethod
    def load(files: EncoderFiles) -> Encoder:
        return load_encoder(files)

    @staticmethod
    def facts_of(train: pd.DataFrame, seed: int) -> dict[str, Any]:
        return {}

    def add_layers(self, width: int) -> None:
        self.head: nn.Module = nn.Linear(width, 1)

    def examples(self, triples: pd.DataFrame) -> list[Example]:
        raise NotImplementedError

    def learn(self, lesson: Lesson) -> None:
        examples = self.examples(lesson.train)
        labels = torch.tensor(lesson.train["label"].to_numpy(dtype=np.float32), device=self.device)
        fit(
            self,
            lambda rows: binary_cross_entropy_with_logits(self([examples[row] for row in rows]).float(), labels[rows]),
            lengths_of(examples),
            self.setup.schedule(),
            rate_multiples=NEW_LAYER_RATES,
            checkpoint=lesson.checkpoint,
            progress=lesson.progress,
            on_step=lesson.on_step,
        )

    def outputs(self, triples: pd.DataFrame, progress: Progress) -> dict[str, np.ndarray]:
        examples = self.examples(triples)
        lengths = lengths_of(examples)
        return {LOG_ODDS: run_all(lambda rows: self([examples[row] for row in rows]), lengths, self.device, progress)}

    def stored(self) -> Stored:
        return Stored(trained_parameters(self), self.facts)

    def field_tokens(self, texts: Sequence[str]) -> list[Tokens]:
        """Short enough for three of them to fit in one sequence."""
        tokens, room = self.encoder.tokens_of(texts), (self.encoder.max_tokens - SPECIAL_TOKENS) // len(FIELDS)
        return [tokens[text][:room] for text in texts]

    def triple_tokens(self, triples: pd.DataFrame) -> list[tuple[Tokens, Tokens, Tokens]]:
        subjects, predicates, objects = (self.field_tokens(texts_of(triples, field)) for field in FIELDS)
        return list(zip(subjects, predicates, objects, strict=True))

    def joined(self, *fields: Tokens) -> Tokens:
        """[CLS] a [SEP] b [SEP] …"""
        return self.encoder.opening + tuple(token for field in fields for token in field + self.encoder.separator)

    def batch_of(self, sequences: Sequence[Tokens]) -> tuple[torch.Tensor, torch.Tensor]:
        return padded(sequences, self.device, self.encoder.tokenizer.pad_token_id or 0)

    def first_states(self, sequences: Sequence[Tokens]) -> torch.Tensor:
        """The last state of each sequence's [CLS]. A repeated sequence is encoded once."""
        places = {sequence: place for place, sequence in enumerate(dict.fromkeys(sequences))}
        tokens, mask = self.batch_of(list(places))
        states = self.network(input_ids=tokens, attention_mask=mask).last_hidden_state[:, 0]
        return states[[places[sequence] for sequence in sequences]]


def texts_of(triples: pd.DataFrame, field: str) -> list[str]:
    return [field_text(text).replace("_", " ") for text in triples[field]]


def lengths_of(examples: Sequence[Example]) -> list[int]:
    return [sum(map(len, example)) for example in examples]
