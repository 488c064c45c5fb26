import pytest

from tests.tiny_encoder import build_tiny_encoder


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    import torch

    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    yield str(build_tiny_encoder(tmp_path_factory.mktemp("encoder")))
    torch.set_num_threads(threads)


@pytest.fixture
def site(site, settings, tiny_encoder, tmp_path_factory):
    settings.ENCODER = tiny_encoder
    settings.FEATURE_CACHE = tmp_path_factory.getbasetemp() / "shared-features"
    return site
