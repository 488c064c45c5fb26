import pytest

from tests.modeling.conftest import site, tiny_encoder  # noqa: F401
from tests.plausibility import made_up


@pytest.fixture(autouse=True)
def brief_tuning(monkeypatch):
    monkeypatch.setattr("modeling.plausibility.gaussian_process.STEPS", 3)
    monkeypatch.setattr("modeling.plausibility.error_analysis.SHUFFLES", 3)
    monkeypatch.setattr("modeling.measures.bootstrap.RESAMPLES", 100)


@pytest.fixture
def blind_vectors(tmp_path):
    return made_up.write_vectors(tmp_path / "blind.txt", showing_size=False)


@pytest.fixture
def telling_vectors(tmp_path):
    return made_up.write_vectors(tmp_path / "telling.txt", showing_size=True)
