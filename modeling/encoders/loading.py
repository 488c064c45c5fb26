"""Loads an encoder's weights onto the best device there is."""

import math
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import torch
from transformers import (
    AutoConfig,
    AutoModel,
    AutoModelForMaskedLM,
    AutoTokenizer,
    PreTrainedModel,
    PreTrainedTokenizerBase,
)
from transformers.utils import logging

from modeling.devices import best_device, use_widest_instructions
from modeling.encoders.files import EncoderFiles, describe, unusable
from projects.errors import Refusal

LONGEST_INPUT = 256
LOCAL_AND_SAFE: dict[str, Any] = {"local_files_only": True, "trust_remote_code": False}

Tokens = tuple[int, ...]


@dataclass(frozen=True)
class Encoder:
    network: PreTrainedModel
    tokenizer: PreTrainedTokenizerBase

    @property
    def max_tokens(self) -> int:
        # RoBERTa and its kin keep two positions for themselves.
        positions = getattr(self.network.config, "max_position_embeddings", 0) - 2
        return min(LONGEST_INPUT, positions) if positions > 0 else LONGEST_INPUT

    @property
    def opening(self) -> Tokens:
        """[CLS], if the encoder has it."""
        return first_known(self.tokenizer.cls_token_id, self.tokenizer.bos_token_id)

    @property
    def separator(self) -> Tokens:
        return first_known(self.tokenizer.sep_token_id, self.tokenizer.eos_token_id)

    def tokens_of(self, texts: Iterable[str]) -> dict[str, Tokens]:
        """Without special tokens. A user's "[SEP]" is spelt out like any other text."""
        distinct = list(dict.fromkeys(texts))
        rows = self.tokenizer(distinct, add_special_tokens=False, split_special_tokens=True, verbose=False)["input_ids"]
        return {text: tuple(row) for text, row in zip(distinct, rows, strict=True)}


def first_known(*tokens: int | None) -> Tokens:
    return tuple(token for token in tokens if token is not None)[:1]


def load_encoder(files: EncoderFiles, depth: float = 1) -> Encoder:
    """Only the lowest `depth` share of the layers is loaded. The network can report its attention."""
    whole = load(files, AutoModel, depth, attn_implementation="eager")
    return replace(whole, network=whole.network.get_encoder()) if whole.network.config.is_encoder_decoder else whole


def load_encoder_and_decoder(files: EncoderFiles) -> Encoder:
    whole = load(files, AutoModel)
    if not whole.network.config.is_encoder_decoder:
        raise Refusal(
            "“{name}” has no decoder. Name a sequence-to-sequence model, such as facebook/bart-base.", name=files.name
        )
    return whole


def load_masked_language_model(files: EncoderFiles) -> Encoder:
    whole = load(files, AutoModelForMaskedLM)
    if whole.tokenizer.mask_token_id is None or whole.network.config.is_encoder_decoder:
        raise unusable(files.name, Refusal("it is not a masked language model"))
    return whole


def load(files: EncoderFiles, auto_class: Any, depth: float = 1, **options: str) -> Encoder:
    try:
        with quiet_transformers():
            config = AutoConfig.from_pretrained(files.folder, **LOCAL_AND_SAFE)
            config.num_hidden_layers = math.ceil(depth * config.num_hidden_layers)
            tokenizer = AutoTokenizer.from_pretrained(files.folder, **LOCAL_AND_SAFE)
            network, report = auto_class.from_pretrained(
                files.folder,
                config=config,
                use_safetensors=True,
                dtype=torch.float32,
                output_loading_info=True,
                **options,
                **LOCAL_AND_SAFE,
            )
        network.to(best_device()).eval()
        use_widest_instructions(network, network.device)
    except Exception as error:  # Each file format, and each kind of model, fails with errors of its own.
        raise unusable(files.name, describe(error)) from error
    # transformers fills what a checkpoint lacks with random numbers. Only the unused pooler may be absent.
    if missing := sorted(key for key in report["missing_keys"] if "pooler" not in key):
        if auto_class is AutoModelForMaskedLM:
            raise unusable(files.name, Refusal("it is not a masked language model"))
        raise unusable(files.name, Refusal("its weights lack {key}", key=missing[0]))
    return Encoder(network, tokenizer)


@contextmanager
def quiet_transformers() -> Iterator[None]:
    """Hides the table of weights that are left unused on purpose."""
    verbosity, had_bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if had_bars:
            logging.enable_progress_bar()
