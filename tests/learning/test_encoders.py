import json
import shutil
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import huggingface_hub
import pytest

from modeling.encoders.cache import FeatureCache
from modeling.encoders.files import find_encoder
from modeling.encoders.language import CHINESE, ENGLISH, MULTILINGUAL, SENTENCE_ENCODERS, encoder_for_language
from modeling.metrics import evaluate
from modeling.split_files import read_labelled
from projects.errors import Refusal
from tests.learning.made_up import made_up_triples

COMMIT = "a" * 40


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["雨鞋 防雨", "T恤 夏天"], CHINESE),
        (["雨鞋 防雨"] * 19 + ["iPhone USB"], CHINESE),
        (["a tent camping", "a cook’s knife"], ENGLISH),
        (["雨鞋 防雨", "a tent camping"], MULTILINGUAL),
        (["傘 雨の日"], MULTILINGUAL),
        (["зонт дождь"], MULTILINGUAL),
        (["vélo casque", "tente camping"], MULTILINGUAL),
    ],
)
def test_the_default_encoder_suits_the_language(texts, expected):
    assert encoder_for_language(texts) == SENTENCE_ENCODERS[expected]


def add_layers(folder):
    config = json.loads((folder / "config.json").read_bytes())
    (folder / "config.json").write_text(json.dumps(config | {"num_hidden_layers": 5}))


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (shutil.rmtree, "no such folder"),
        (lambda folder: (folder / "config.json").unlink(), "no config.json"),
        (lambda folder: (folder / "config.json").write_text("{"), "JSON"),
        (lambda folder: (folder / "tokenizer.json").unlink(), "no tokenizer"),
        (lambda folder: (folder / "model.safetensors").rename(folder / "pytorch_model.bin"), "safetensors format"),
        (lambda folder: (folder / "model.safetensors").write_text("half a download"), "SafetensorError"),
        (add_layers, "weights lack encoder.layer.2"),
    ],
)
def test_a_broken_encoder_is_refused_with_its_name_and_the_cause(fit, encoder, tmp_path, damage, cause):
    folder = shutil.copytree(encoder, tmp_path / "broken")
    damage(folder)
    with pytest.raises(Refusal, match=cause) as refusal:
        fit(encoder=folder)
    assert str(folder) in str(refusal.value)


def test_code_that_comes_with_an_encoder_is_not_run(fit, encoder, tmp_path):
    folder = shutil.copytree(encoder, tmp_path / "custom")
    (folder / "config.json").write_text(json.dumps({"model_type": "custom", "auto_map": {"AutoConfig": "own.Config"}}))
    (folder / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w').close()")
    with pytest.raises(Refusal, match="custom code"):
        fit(encoder=folder)
    assert not (tmp_path / "ran").exists()


@pytest.fixture
def silent_hub(tmp_path, monkeypatch):
    """A hub that takes connections and never answers. Gives the empty download cache."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        hub = huggingface_hub.HfApi(endpoint=f"http://127.0.0.1:{server.getsockname()[1]}", token=False)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr("modeling.encoders.files.model_info", hub.model_info)
        monkeypatch.setattr("modeling.encoders.files.HUB_TIMEOUT_SECONDS", 0.2)
        monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))
        yield tmp_path / "hub"


def test_a_hub_that_does_not_answer_gives_a_refusal_that_says_what_to_do(silent_hub):
    with pytest.raises(Refusal, match=r"“someone/encoder” could not be downloaded.*Timeout.*HF_ENDPOINT"):
        find_encoder("someone/encoder")


def test_a_downloaded_encoder_works_without_the_hub_but_half_a_download_does_not(silent_hub, encoder, fit):
    repository = silent_hub / "models--someone--encoder"
    snapshot = shutil.copytree(encoder, repository / "snapshots" / COMMIT)
    (repository / "refs").mkdir()
    (repository / "refs" / "main").write_text(COMMIT)
    model = fit(encoder="someone/encoder")
    assert (model.settings.encoder, model.setup.revision) == ("someone/encoder", COMMIT)

    (snapshot / "model.safetensors").unlink()
    with pytest.raises(Refusal, match="could not be downloaded"):
        find_encoder("someone/encoder")


def test_a_real_encoder_from_the_hub_learns(fit):
    name = "sentence-transformers/all-MiniLM-L6-v2"
    try:
        find_encoder(name)
    except Refusal as refusal:
        pytest.skip(str(refusal))
    english = read_labelled(Path(__file__).parents[2] / "bsee" / "demo" / "triples.csv")[:160]
    scores = fit(english[:96], english[96:120], encoder=name).score(english[120:])
    assert evaluate(english[120:]["label"], scores, scores > 0.5)["auc"] > 0.8


WRITER = """
import os, signal, sys
from pathlib import Path
from modeling.encoders.cache import FeatureCache

class Fatal(dict):
    def items(self):
        yield from ((f"lost {n}", bytes(10_000)) for n in range(1_000))
        os.kill(os.getpid(), signal.SIGKILL)

cache = FeatureCache(Path(sys.argv[1]), "encoder")
for n in range(50):
    cache.write({f"text {n}": b"%d" % n, f"{sys.argv[2]} {n}": b"own"})
cache.write(Fatal())
"""


def test_the_cache_survives_two_writers_that_are_killed_in_mid_write(cache):
    def write(name):
        return subprocess.run([sys.executable, "-c", WRITER, cache, name], cwd=Path(__file__).parents[2]).returncode

    with ThreadPoolExecutor() as pool:
        assert list(pool.map(write, "ab")) == [-9, -9]
    expected = {f"text {n}": b"%d" % n for n in range(50)} | {f"{name} {n}": b"own" for name in "ab" for n in range(50)}
    assert FeatureCache(cache, "encoder").read([*expected, "lost 0"]) == expected


def test_a_damaged_cache_is_named_and_can_be_deleted(fit, cache):
    before = fit().score(made_up_triples(5, seed=0))
    (path,) = cache.iterdir()
    path.write_text("not a database" * 100)
    with pytest.raises(Refusal, match=f"{path.name}.*delete it"):
        fit()
    path.unlink()
    assert fit().score(made_up_triples(5, seed=0)) == pytest.approx(before)
