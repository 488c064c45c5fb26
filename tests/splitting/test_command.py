import json
import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

from bsee.cli import main
from tests.files.saving import json_lines, save

FILES = ["train.jsonl", "dev.jsonl", "test.jsonl", "left_out.jsonl"]
HEADER = ["主语", "predicate", "object", "label", "notes"]
ROWS = [[f"概念{n % 23}", "适用", f"概念{n * 7 % 31}", ["好", 0.25][n % 2], {"n": n}] for n in range(60)]


def run(path, out, *options):
    return CliRunner().invoke(main, ["split", str(path), "--out", str(out), *options])


@pytest.mark.parametrize("by", ["concept", "random"])
def test_every_row_comes_out_once_and_unchanged(tmp_path, by):
    text = json_lines([HEADER, *ROWS, ROWS[0]])
    result = run(save(tmp_path, "t.jsonl", text), tmp_path / "new" / "folder", "--by", by, "--json")
    parts = [(tmp_path / "new" / "folder" / name).read_text(encoding="utf-8").splitlines() for name in FILES]
    assert sorted(line for part in parts for line in part) == sorted(text.splitlines())
    assert list(json.loads(result.stdout)["sizes"].values()) == [len(part) for part in parts]
    assert all(parts[:3])


def test_another_process_writes_the_same_bytes_and_only_json_to_standard_output(tmp_path):
    path = save(tmp_path, "t.jsonl", json_lines([HEADER, *ROWS]))
    here = run(path, tmp_path / "here", "--seed", "5", "--json")
    command = [sys.executable, "-m", "bsee", "split", path, "--seed", "5", "--json", "--out", tmp_path / "there"]
    there = subprocess.run(
        command, capture_output=True, text=True, check=True, env=os.environ | {"PYTHONHASHSEED": "7"}
    )
    assert there.stdout == here.stdout
    for name in FILES:
        assert (tmp_path / "here" / name).read_bytes() == (tmp_path / "there" / name).read_bytes()


@pytest.mark.parametrize(("rows", "reason"), [(1, "too few"), (50, "too many concepts in common")])
def test_an_empty_split_is_explained(tmp_path, rows, reason):
    text = "subject,predicate,object\n" + "".join(f"hub,p,leaf {n}\n" for n in range(rows))
    result = run(save(tmp_path, "t.csv", text), tmp_path)
    assert result.exit_code == 0
    assert "dev is empty" in result.stderr
    assert reason in result.stderr


def test_a_broken_row_exits_2_and_writes_nothing(tmp_path):
    result = run(save(tmp_path, "t.csv", "subject,predicate,object\na,p,b\na,p\n"), tmp_path / "out")
    assert result.exit_code == 2
    assert "t.csv, row 3" in result.stderr
    assert not (tmp_path / "out").exists()


def test_the_input_is_never_overwritten(tmp_path):
    text = json_lines([HEADER, *ROWS])
    path = save(tmp_path, "train.jsonl", text)
    assert run(path, tmp_path).exit_code == 2
    assert path.read_text(encoding="utf-8") == text
