import contextlib
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.item_files import read_items
from annotation.kinds import SALIENCE
from projects.errors import Refusal
from projects.tables import limits
from projects.tables.table import EmptyTable
from tests.files.saving import delimited, json_lines, objects, save, workbook

TABLE = [["subject", "predicate", "object"], ["雨鞋", "适用", "防雨"], ["a", "p", "b"], ["c", "p", "d"]]
TOP = delimited(TABLE[:2])
RECORD = '{"subject": "a", "predicate": "p", "object": "b"}'
TWO_RECORDS = f"{RECORD}\n{RECORD}\n"
LONG = "x" * (limits.MAX_CELL_LENGTH + 1)

BROKEN_IN_ROW_3 = {
    "too many.csv": (TOP + "a,b,p,c\nc,p,d\n", "4 cells"),
    "shifted.csv": ("subject,predicate,object,note\na,p,b,\nrain, boots,p,c,\n", "5 cells"),
    "too few.csv": (TOP + "a,p\nc,p,d\n", "only 2"),
    "unclosed.csv": (TOP + 'a,p,"b\nc,p,d\n', "quote"),
    "unclosed.tsv": (TOP.replace(",", "\t") + 'a\tp\t"b\n', "quote"),
    "closed by a later row.csv": (TOP + '"a,p,b\n"c",p,d\n', "quote"),
    "cut in a character.csv": ((TOP + "雨伞,适用,下雨天").encode()[:-1], "cut short"),
    "cut in utf-16.csv": ((TOP + "a,p,b").encode("utf-16")[:-1], "cut short"),
    "empty field.csv": (TOP + "a, ,b\n", "predicate is empty"),
    "totals.csv": (TOP + "Total,,\n", "predicate is empty"),
    "nul.csv": (TOP + "a\0,p,b\n", "NUL"),
    "nul in a long file.csv": (TOP + "a\0,p,b\n" + "c,p,d\n" * 500, "NUL"),
    "long field.csv": (TOP + "x" * 1001 + ",p,b\n", "1,000 characters"),
    "long cell.csv": (TOP + f"{LONG},p,b\n", "100,000 characters"),
    "longer cell.csv": (TOP + f"{LONG * 2},p,b\n", "100,000 characters"),
    "bad.jsonl": (TWO_RECORDS + "{'subject': 'a'}\n" + RECORD, "not valid JSON"),
    "unfinished.jsonl": (TWO_RECORDS + RECORD[:-1] + "\n" + RECORD, "before it is complete"),
    "cut.jsonl": (TWO_RECORDS + RECORD[:-3], "before it is complete"),
    "two on a line.jsonl": (TWO_RECORDS + RECORD + RECORD, "more text"),
    "no object.jsonl": (TWO_RECORDS + "[1, 2]", "JSON object"),
    "missing key.jsonl": (TWO_RECORDS + '{"subject": "a", "predicate": "p"}', "object is empty"),
    "list.jsonl": (TWO_RECORDS + RECORD.replace('"b"', '["b"]'), "holds a list"),
    "nul.jsonl": (TWO_RECORDS + RECORD.replace('"b"', r'"b\u0000"'), "NUL"),
    "surrogate.jsonl": (TWO_RECORDS + RECORD.replace("}", r', "note": ["\ud83d"]}'), "surrogate"),
    "deep.jsonl": (TWO_RECORDS + "[" * 100_000, "nested"),
    "cut.json": (f"[\n{RECORD},\n{RECORD[:20]}", "before it is complete"),
    "key twice.json": (f'[{RECORD}, {RECORD}, {RECORD[:-1]}, "object": "c"}}]', "“object” is given twice"),
    "infinite.json": (f'[{RECORD}, {RECORD}, {RECORD[:-1]}, "n": 1e999}}]', "1e999"),
    "error cell.xlsx": (workbook([*TABLE[:2], ["a", "p", "#N/A"]]), "#N/A"),
    "nul.xlsx": (workbook([*TABLE[:2], ["a_x0000_", "p", "b"]]), "NUL"),
    "empty field.xlsx": (workbook([*TABLE[:2], ["a", "p"]]), "object is empty"),
}

UNUSABLE = {
    "no header.csv": (delimited(TABLE[1:]), "no column named subject, predicate, object"),
    "misspelt.csv": ("Title\nsubject;predicate;objet\na;p;b\n", "row 2: there is no column named object.*objet"),
    "misspelt.jsonl": (RECORD.replace("object", "objet"), "no column named object"),
    "two subjects.csv": ("Subject,subject,predicate,object\na,b,p,c\n", "both “Subject” and “subject”"),
    "two sheets.xlsx": (workbook(Train=TABLE, Test=TABLE), "“Train” and “Test”"),
    "cut.xlsx": (workbook(TABLE)[:-200], "cannot be opened"),
    "picture.csv": (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "binary data"),
}


def refusal_of(path, **options):
    with pytest.raises(Refusal) as caught:
        read_items(path, SALIENCE, **options)
    return str(caught.value)


@pytest.mark.parametrize("name", BROKEN_IN_ROW_3)
def test_a_broken_row_is_refused_by_file_row_and_cause(tmp_path, name):
    content, cause = BROKEN_IN_ROW_3[name]
    message = refusal_of(save(tmp_path, "upload", content), name=name)
    assert message.startswith(f"{name}, row 3: ")
    assert cause in message.removeprefix(name)


@pytest.mark.parametrize("name", UNUSABLE)
def test_a_file_without_one_clear_table_is_refused_with_the_cause(tmp_path, name):
    content, cause = UNUSABLE[name]
    with pytest.raises(Refusal, match=f"^{name}.*{cause}"):
        read_items(save(tmp_path, name, content), SALIENCE)


@pytest.mark.parametrize(
    ("name", "content"),
    [("t.csv", ""), ("t.csv", delimited(TABLE[:1])), ("t.jsonl", "\n"), ("t.json", "[]"), ("t.xlsx", workbook([]))],
    ids=range(5),
)
def test_a_file_without_rows_is_told_apart(tmp_path, name, content):
    with pytest.raises(EmptyTable):
        read_items(save(tmp_path, name, content), SALIENCE)


def test_a_missing_file_or_a_folder_is_refused(tmp_path):
    assert "gone.csv cannot be read" in refusal_of(tmp_path / "gone.csv")
    assert "cannot be read" in refusal_of(tmp_path)


def test_a_file_over_the_size_limit_is_refused(tmp_path):
    with (path := tmp_path / "big.csv").open("wb") as file:
        file.truncate(limits.MAX_BYTES + 1)
    assert "200 MB" in refusal_of(path)


@pytest.mark.parametrize(("name", "top"), [("t.csv", TOP), ("t.jsonl", TWO_RECORDS)], ids=["csv", "jsonl"])
def test_too_many_lines_are_refused_before_any_is_parsed(tmp_path, name, top):
    broken_lines = '"a"b\n' * (limits.MAX_ROWS + limits.SPARE_LINES)
    assert "more than 2,000,000 rows" in refusal_of(save(tmp_path, name, top + broken_lines))


SAMPLES = {
    "t.csv": delimited(TABLE).encode(),
    "t.jsonl": json_lines(TABLE).encode(),
    "t.json": json.dumps(objects(TABLE)).encode(),
    "t.xlsx": workbook(TABLE),
}


@pytest.mark.parametrize("name", SAMPLES)
@pytest.mark.parametrize(("limit", "cause"), [("MAX_ROWS", "more than 2 rows"), ("MAX_COLUMNS", "more than 2 columns")])
def test_rows_and_columns_are_read_up_to_the_limit_and_no_further(tmp_path, monkeypatch, name, limit, cause):
    path = save(tmp_path, name, SAMPLES[name])
    monkeypatch.setattr(limits, limit, 3)
    assert len(read_items(path, SALIENCE).frame) == 3
    monkeypatch.setattr(limits, limit, 2)
    assert cause in refusal_of(path)


@pytest.mark.parametrize(("limit", "cause"), [("MAX_UNPACKED_BYTES", "unpacks"), ("MAX_SHEET_CELLS", "spans")])
def test_a_workbook_that_is_large_inside_is_refused(tmp_path, monkeypatch, limit, cause):
    monkeypatch.setattr(limits, limit, 11)
    assert cause in refusal_of(save(tmp_path, "t.xlsx", SAMPLES["t.xlsx"]))


@settings(max_examples=300)
@given(name=st.sampled_from(sorted(SAMPLES)), where=st.integers(0, 10_000), patch=st.binary(max_size=3))
def test_damage_anywhere_is_never_a_crash(tmp_path_factory, name, where, patch):
    content = SAMPLES[name]
    where %= len(content)
    path = save(tmp_path_factory.getbasetemp(), name, content[:where] + patch + content[where + 2 :])
    with contextlib.suppress(Refusal):
        assert len(read_items(path, SALIENCE).frame) <= 4
