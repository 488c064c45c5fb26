"""The benchmarks' checks can fail."""

import json

import pytest

from benchmarks import audits
from benchmarks.crowd import Answer
from benchmarks.peers import measure_peer, ratios
from benchmarks.throughput import desk_claim, parse_options
from benchmarks.triples import distinct_triples
from datasets.archive import zipped
from projects.text import fold


def answers(*workers, label="salient"):
    return [Answer("t1", worker, {"salience": label}, 1.0) for worker in workers]


def exported(*workers):
    return [{"item": "t1", "worker": worker, "question": "salience", "label": "salient"} for worker in workers]


def release(train, dev, test):
    pairs = {"train": train, "dev": dev, "test": test}
    return {name: [{"subject": pair[0], "object": pair[1]}] if pair else [] for name, pair in pairs.items()}


@pytest.mark.parametrize(
    ("acknowledged", "rows", "stored", "within_overlap"),
    [
        (answers("Bo", "Cy"), exported("Bo", "Cy"), True, True),
        (answers("Bo", "Cy"), exported("Bo"), False, True),
        (answers("Bo", label="not_salient"), exported("Bo"), False, True),
        (answers(), exported(), False, True),
        (answers("Bo"), exported("Bo", "Cy", "Di"), True, False),
        (answers("Bo", "Cy", "Di"), exported("Bo", "Cy"), False, False),
    ],
)
def test_lost_changed_and_surplus_judgments_are_noticed(acknowledged, rows, stored, within_overlap):
    assert list(audits.judgment_checks(acknowledged, rows, overlap=2).values()) == [stored, within_overlap]


def test_a_changed_or_unlisted_file_breaks_the_checksums():
    files = audits.unzipped(zipped({"train.jsonl": b"{}"}))
    assert audits.checksums_hold(files)
    assert not audits.checksums_hold(files | {"train.jsonl": b"[]"})
    assert not audits.checksums_hold(files | {"dev.jsonl": b"{}"})


def test_a_shared_or_moved_concept_and_an_empty_split_are_noticed():
    assert audits.concept_disjoint(release("ab", "cd", "ef"))
    assert not audits.concept_disjoint(release("ab", "cd", "Bf"))
    assert not audits.concept_disjoint(release("ab", "cd", ""))
    assert not audits.concept_disjoint(release("ab", "cd", "ef"), release("ab", "ef", "cd"))


def test_repeated_triples_are_made_distinct_and_lose_their_labels():
    rows = [{"subject": subject, "predicate": "requires", "object": "shoes", "salience": "1"} for subject in "aAb"]
    made = [json.loads(line) for line in distinct_triples("\n".join(map(json.dumps, rows)).encode(), 10).splitlines()]
    assert len({fold(row["subject"]) for row in made}) == len({row["triple_id"] for row in made}) == 10
    assert not any("salience" in row for row in made)


@pytest.mark.parametrize("url", ["http://example.invalid", "http://127.0.0.1.invalid", "http://a.invalid\\@127.0.0.1"])
def test_only_a_loopback_address_is_accepted(url, capsys):
    assert parse_options(["--url", "http://127.0.0.1:8000/", "--lead-token", "key"]).url == "http://127.0.0.1:8000"
    with pytest.raises(SystemExit):
        parse_options(["--url", url, "--lead-token", "key"])
    assert "loopback" in capsys.readouterr().err.splitlines()[-1]


def test_the_desk_still_says_how_many_items_it_claims():
    assert desk_claim() > 1


@pytest.mark.parametrize(("status", "ratio"), [(0, 10), (1, None)])
def test_only_a_peer_that_ran_has_a_ratio(tmp_path, status, ratio):
    script = tmp_path / "measure"
    script.write_text(f"""#!/bin/sh\necho starting\necho '{{"per_s": 30, "p95_ms": 800}}'\nexit {status}\n""")
    script.chmod(0o755)
    assert ratios({"per_s": 300, "p95_ms": 80}, measure_peer(script, "potato", tmp_path, 10))["per_s"] == ratio
