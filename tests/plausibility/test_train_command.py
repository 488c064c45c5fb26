import json

from click.testing import CliRunner

from bsee.cli import main
from tests.plausibility import made_up


def test_a_folder_of_events_trains_predicts_and_evaluates_with_its_bins(tmp_path, tiny_encoder, monkeypatch):
    def bsee(*arguments, status=0):
        result = CliRunner().invoke(main, [*map(str, arguments), "--json"])
        assert result.exit_code == status, result.output or result.exception
        return result.stderr if status else json.loads(result.stdout)

    monkeypatch.setenv("BSEE_HOME", str(tmp_path / "home"))
    events, model, test = made_up.events(), tmp_path / "model", tmp_path / "test.jsonl"
    for name, rows in (("train", events[:200]), ("dev", events[200:240]), ("test", events[240:])):
        rows.to_json(tmp_path / f"{name}.jsonl", orient="records", lines=True)
    made_up.bins().to_json(tmp_path / "noun_bins.jsonl", orient="records", lines=True)

    assert "only --model" in bsee("train", tmp_path, "--out", model, "--epochs", 2, status=2)
    assert "seed must be" in bsee("train", tmp_path, "--out", model, "--encoder", tiny_encoder, "--seed", -1, status=2)
    trained = bsee("train", tmp_path, "--out", model, "--encoder", tiny_encoder)
    assert (trained["train_items"], trained["shared_concepts"]["train-test"] > 0) == (200, True)
    assert bsee("predict", model, test, "--out", tmp_path / "found.jsonl")["rows"] == 60
    assert json.loads((tmp_path / "found.jsonl").read_text().splitlines()[0]).keys() == {
        "triple_id",
        "plausible",
        "score",
    }
    assert bsee("evaluate", tmp_path / "found.jsonl", test)["accuracy"] > 0.9
