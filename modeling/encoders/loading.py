"""Loads an encoder's weights onto the best device there is."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import torch
from transformers import AutoConfig, AutoModel, AutoTokenizer, PreTrainedModel, PreTrainedTokenizerBase
from transformers.utils import logging

from modeling.devices import best_device
from modeling.encoders.files import EncoderFiles, describe, unusable
from projects.errors import Refusal

LONGEST_INPUT = 256
LOCAL_AND_SAFE: dict[str, Any] = {"local_files_only": True, "trust_remote_code": False}


@dataclass(frozen=True)
class Encoder:
    network: PreTrainedModel
    tokenizer: PreTrainedTokenizerBase

    @property
    def max_tokens(self) -> int:
        # RoBERTa and its kin keep two positions for themselves.
        positions = getattr(self.network.config, "max_position_embeddings", 0) - 2
        return min(LONGEST_INPUT, positions) if positions > 0 else LONGEST_INPUT


def load_encoder(files: EncoderFiles, depth: float = 1) -> Encoder:
    """Only the lowest `depth` share of the layers is loaded. The network can report its attention."""
    try:
        with quiet_transformers():
            config = AutoConfig.from_pretrained(files.folder, **LOCAL_AND_SAFE)
            config.num_hidden_layers = math.ceil(depth * config.num_hidden_layers)
            tokenizer = AutoTokenizer.from_pretrained(files.folder, **LOCAL_AND_SAFE)
            network, report = AutoModel.from_pretrained(
                files.folder,
                config=config,
                use_safetensors=True,
                dtype=torch.float32,
                attn_implementation="eager",
                output_loading_info=True,
                **LOCAL_AND_SAFE,
            )
        if config.is_encoder_decoder:
            network = network.get_encoder()
        network.to(best_device()).eval()
    except Exception as error:  # Each file format, and each kind of model, fails with errors of its own.
        raise unusable(files.name, describe(error)) from error
    # transformers fills what a checkpoint lacks with random numbers. Only the unused pooler may be absent.
    if missing := sorted(key for key in report["missing_keys"] if "pooler" not in key):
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
