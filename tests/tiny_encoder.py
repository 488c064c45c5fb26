"""Language models with random weights, small enough to build in a test and needing no network."""

import string
from pathlib import Path

COMMON_CHINESE = "".join(map(chr, range(0x4E00, 0xA000)))


def build_tiny_encoder(folder: Path, seed: int = 0, characters: str = COMMON_CHINESE, spread: float = 0.02) -> Path:
    """A masked language model. With a larger `spread` of weights, its predictions depend more on the context."""
    import torch
    from transformers import BertConfig, BertForMaskedLM, BertModel

    config = BertConfig(
        vocab_size=save_tokenizer(folder, characters),
        hidden_size=32,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=64,
        max_position_embeddings=128,
        initializer_range=spread,
    )
    with torch.random.fork_rng():
        torch.manual_seed(seed)
        body, whole = BertModel(config), BertForMaskedLM(config)
    whole.bert.load_state_dict(body.state_dict(), strict=False)
    whole.save_pretrained(folder)
    return folder


def build_tiny_bart(folder: Path, characters: str = COMMON_CHINESE) -> Path:
    import torch
    from transformers import BartConfig, BartModel

    sizes = {"layers": 1, "attention_heads": 2, "ffn_dim": 64}
    config = BartConfig(
        vocab_size=save_tokenizer(folder, characters),
        d_model=32,
        max_position_embeddings=128,
        pad_token_id=0,
        **{f"{half}_{name}": size for half in ("encoder", "decoder") for name, size in sizes.items()},
    )
    with torch.random.fork_rng():
        torch.manual_seed(0)
        BartModel(config).save_pretrained(folder)
    return folder


def save_tokenizer(folder: Path, characters: str) -> int:
    """It spells English letter by letter, and knows the Chinese `characters`. Gives the size of its vocabulary."""
    from transformers import BertTokenizer

    letters = string.ascii_lowercase + string.digits
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *(f"##{letter}" for letter in letters)]
    tokens += [*string.punctuation, *"。，、", *characters]
    BertTokenizer(vocab={token: place for place, token in enumerate(tokens)}).save_pretrained(folder)
    return len(tokens)
