import pytest

from modeling.salience.settings import Settings
from modeling.salience.training import train_model
from tests.learning.made_up import CHARACTERS, FEW_CHARACTERS, made_up_triples
from tests.tiny_encoder import build_tiny_encoder

# Loading the tokenizer is most of a test's time, and grows with its vocabulary.
KNOWN_CHARACTERS = "".join(dict.fromkeys([*CHARACTERS, *"适用于的时候需要防雨鞋套房恤"]))


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    import torch

    threads = torch.get_num_threads()
    # A tiny network is slower on several threads, and far slower when the cores are shared.
    torch.set_num_threads(1)
    yield build_tiny_encoder(tmp_path_factory.mktemp("encoder"), characters=KNOWN_CHARACTERS)
    torch.set_num_threads(threads)


@pytest.fixture(scope="session")
def few_characters_encoder(encoder, tmp_path_factory):
    return build_tiny_encoder(tmp_path_factory.mktemp("few"), characters=FEW_CHARACTERS, spread=0.2)


@pytest.fixture
def cache(tmp_path):
    return tmp_path / "cache"


@pytest.fixture
def fit(encoder, cache):
    def fit(train=None, dev=None, *, encoder=encoder, phrasings=None, settings=None, **options):
        return train_model(
            made_up_triples(200, seed=0) if train is None else train,
            made_up_triples(100, seed=1) if dev is None else dev,
            settings=Settings(encoder=str(encoder), **settings or {}),
            phrasings=phrasings or {},
            cache=cache,
            **options,
        )

    return fit
