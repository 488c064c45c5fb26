import pytest


@pytest.fixture
def site(site, monkeypatch):
    """These tests are not about the quality of a split or of a model, which take most of a small release's time."""
    monkeypatch.setattr("datasets.splitting.annealing.FEWEST_SWEEPS", 10)
    monkeypatch.setattr("datasets.splitting.annealing.MOST_SWEEPS", 10)
    monkeypatch.setattr("datasets.cues.partial_input.FOLDS", 2)
    return site
