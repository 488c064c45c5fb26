import pytest


@pytest.fixture
def use_home(monkeypatch, tmp_path):
    """Point BSEE_HOME at a new folder. Its parent is closed to other users, as /root is."""
    tmp_path.chmod(0o700)

    def use(name="home"):
        monkeypatch.setenv("BSEE_HOME", str(tmp_path / name))
        return tmp_path / name

    return use
