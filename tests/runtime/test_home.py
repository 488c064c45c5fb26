import stat
from concurrent.futures import ThreadPoolExecutor

from bsee import home


def test_the_default_home_is_a_private_folder_in_the_users_data_folder(monkeypatch, tmp_path):
    monkeypatch.delenv("BSEE_HOME")
    monkeypatch.delenv("XDG_DATA_HOME", raising=False)
    monkeypatch.setenv("HOME", str(tmp_path))
    assert home.home() == tmp_path / ".local/share/bsee"
    assert stat.S_IMODE(home.home().stat().st_mode) == 0o700


def test_a_relative_home_is_made_absolute(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("BSEE_HOME", "data")
    assert home.home() == tmp_path / "data"


def test_all_who_ask_at_once_get_the_same_private_secret_key(use_home):
    folder = use_home()
    with ThreadPoolExecutor(16) as pool:
        keys = set(pool.map(lambda _: home.secret_key(), range(16)))
    assert len(keys) == 1
    assert len(keys.pop()) >= 50
    assert stat.S_IMODE((folder / "secret_key").stat().st_mode) == 0o600


def test_each_home_has_its_own_secret_key(use_home):
    use_home("one")
    first = home.secret_key()
    use_home("two")
    assert home.secret_key() != first


def test_database_url_replaces_the_embedded_cluster(monkeypatch):
    monkeypatch.setenv("DATABASE_URL", "postgresql://ada@db.invalid/bsee")
    assert home.database_url() == "postgresql://ada@db.invalid/bsee"
