import csv
import datetime
import json

import pytest

from annotation.item_files import read_items
from annotation.kinds import SALIENCE
from tests.files.saving import delimited, json_lines, objects, save, workbook

HEADER = ["triple_id", "subject", "predicate", "object"]
TRIPLES = [
    ["007", "雨鞋", "品类_适用_场景", "防雨"],
    ["1.10", "NA", "requires", "null"],
    ["t3", "café, noir", "goes; with", 'a "tall"\nmug'],
    ["t4", "running", "requires", "=1+1 "],
]
TABLE = [HEADER, *TRIPLES]
CSV = delimited(TABLE)


def as_text_cells(book):
    for sheet in book:
        for row in sheet.iter_rows():
            for cell in row:
                if cell.data_type == "f":
                    cell.data_type = "s"


WAYS = {
    "plain.csv": CSV,
    "plain.tsv": delimited(TABLE, "\t"),
    "semicolons.csv": delimited(TABLE, ";"),
    "pipes.txt": delimited(TABLE, "|"),
    "commas.tsv": CSV,
    "crlf.csv": delimited(TABLE, newline="\r\n"),
    "cr.csv": delimited(TABLE, newline="\r", quoting=csv.QUOTE_ALL),
    "no final newline.csv": CSV.removesuffix("\n"),
    "bom.csv": CSV.encode("utf-8-sig"),
    "unicode text.txt": delimited(TABLE, "\t").encode("utf-16"),
    "utf-16 without bom.csv": CSV.encode("utf-16-le"),
    "gbk.csv": CSV.encode("gbk"),
    "blank rows.csv": delimited([[], HEADER, [], *TRIPLES[:2], ["  "], *TRIPLES[2:], [""] * 4, []]),
    "title.csv": '"Draft triples, 2026\n\n' + CSV,
    "sep line.csv": "sep=;\n" + delimited(TABLE, ";"),
    "spaced.csv": delimited(TABLE, quoting=csv.QUOTE_ALL).replace('","', '", "'),
    "trailing separator.csv": delimited([[*row, ""] for row in TABLE]),
    "trailing separator on rows.csv": delimited([HEADER, *([*row, ""] for row in TRIPLES)]),
    "trailing separator on header.csv": delimited([[*HEADER, ""], *TRIPLES]),
    "joined.csv": delimited(TABLE[:3]).encode("utf-8-sig") + delimited([HEADER, *TRIPLES[2:]]).encode("utf-8-sig"),
    "pasted.csv": f"```csv\n{CSV}```\n",
    "headings.csv": delimited([["Triple ID", " Subject", "PREDICATE ", "Ｏｂｊｅｃｔ"], *TRIPLES]),
    "aliases.csv": delimited([["id", "head", "relation", "tail"], *TRIPLES]),
    "中文.csv": delimited([["编号", "主语", "谓语", "宾语"], *TRIPLES]).encode("gbk"),
    "reversed.csv": delimited([row[::-1] for row in TABLE]),
    "plain.jsonl": json_lines(TABLE),
    "windows.jsonl": json_lines(TABLE).replace("\n", "\r\n\r\n").encode("utf-8-sig"),
    "indented.jsonl": json_lines(TABLE, indent=2),
    "lines.json": json_lines(TABLE),
    "escaped.json": json.dumps(objects(TABLE)),
    "array.jsonl": json.dumps(objects(TABLE), indent=1),
    "wrapped.json": json.dumps({"version": 1, "tags": ["a"], "triples": objects(TABLE)}),
    "no suffix": json_lines(TABLE),
    "plain.xlsx": workbook(TABLE, edit=as_text_cells),
    "misnamed.csv": workbook(TABLE, edit=as_text_cells),
    "offset.xlsx": workbook([[], [None, "Title"], [], *([None, *row] for row in TABLE)], edit=as_text_cells),
    "later sheet.xlsx": workbook(Empty=[], Notes=[["Read me"]], Template=[HEADER], Data=TABLE, edit=as_text_cells),
}


def read(folder, name, content):
    return read_items(save(folder, name, content), SALIENCE)


@pytest.mark.parametrize("name", WAYS)
def test_the_same_triples_are_read_however_they_were_saved(tmp_path, name):
    assert read(tmp_path, name, WAYS[name]).frame[HEADER].to_numpy().tolist() == TRIPLES


@pytest.mark.parametrize(("word", "encoding"), [("雨鞋", "gbk"), ("it’s café", "cp1252"), ("雨鞋", "utf-8")])
def test_one_row_that_is_not_ascii_among_thousands_keeps_its_letters(tmp_path, word, encoding):
    english = "running,requires,shoes\n" * 12_000
    content = f"subject,predicate,object\n{english}{word},requires,water\n{english}".encode(encoding)
    assert read(tmp_path, "t.csv", content).frame.loc[12_002, "subject"] == word


def test_the_preview_says_what_was_understood(tmp_path):
    content = "导出\n\n主语;Relation;宾语;备注\n雨鞋;适用;防雨;好\n".encode("gbk")
    assert read(tmp_path, "t.csv", content).understood == {
        "format": "csv",
        "encoding": "gb18030",
        "delimiter": ";",
        "sheet": None,
        "header_row": 3,
        "columns": {"subject": "主语", "predicate": "Relation", "object": "宾语"},
        "ignored": ["备注"],
    }


def test_a_workbook_with_a_chinese_name_a_number_and_blank_last_rows_is_read(tmp_path):
    rows = [HEADER, [12345678901234, 3, True, 0.1 + 0.2], [2, datetime.date(2026, 3, 4), "p", 2.5], [" "], [None]]
    items = read(tmp_path, "三元组.xlsx", workbook(数据=rows))
    assert items.frame[HEADER].to_numpy().tolist() == [
        ["12345678901234", "3", "true", "0.3"],
        ["2", "2026-03-04", "p", "2.5"],
    ]
    assert (items.understood["format"], items.understood["sheet"]) == ("xlsx", "数据")


def test_a_cell_merged_down_rows_belongs_to_each(tmp_path):
    rows = [[], [None, *HEADER[1:]], [None, "running", "requires", "shoes"], [None, None, "requires", "socks"]]
    content = workbook(rows, edit=lambda book: book.active.merge_cells("B3:B4"))
    assert read(tmp_path, "t.xlsx", content).frame["subject"].to_dict() == {3: "running", 4: "running"}


def test_a_hidden_sheet_is_not_read(tmp_path):
    content = workbook(New=TABLE[:2], Old=TABLE[:3], edit=lambda book: setattr(book["Old"], "sheet_state", "hidden"))
    assert len(read(tmp_path, "t.xlsx", content).frame) == 1


@pytest.mark.parametrize(
    ("name", "rows"),
    [
        ("plain.csv", [2, 3, 4, 6]),
        ("title.csv", [4, 5, 6, 8]),
        ("pasted.csv", [3, 4, 5, 7]),
        ("windows.jsonl", [1, 3, 5, 7]),
        ("escaped.json", [1, 2, 3, 4]),
        ("offset.xlsx", [5, 6, 7, 8]),
    ],
)
def test_rows_are_numbered_as_the_user_sees_them(tmp_path, name, rows):
    assert read(tmp_path, name, WAYS[name]).frame.index.tolist() == rows


def test_tsv_without_quoting_may_begin_a_cell_with_a_quoted_word(tmp_path):
    items = read(tmp_path, "t.tsv", 'subject\tpredicate\tobject\n"Heroes" poster\tsuits\t12" wall\na\tb\tc\n')
    assert items.frame[HEADER[1:]].to_numpy().tolist() == [['"Heroes" poster', "suits", '12" wall'], ["a", "b", "c"]]


def test_a_unicode_line_separator_does_not_end_a_row(tmp_path):
    table = [HEADER, ["1", "a\u2028b\x85c", "p", "o"]]
    for name, content in (("t.csv", delimited(table)), ("t.jsonl", json_lines(table))):
        assert read(tmp_path, name, content).frame["subject"].tolist() == ["a\u2028b\x85c"]


def test_json_records_pass_through_with_their_own_types(tmp_path):
    record = {"id": 7, "subject": "a", "predicate": "p", "object": 3, "salience": 1.0, "meta": {"tags": ["😀", None]}}
    items = read(tmp_path, "t.jsonl", json.dumps(record))
    assert json.dumps(list(items.records())) == json.dumps([record])
    assert items.frame.loc[1, ["triple_id", "object", "salience"]].tolist() == ["7", "3", "salient"]


def test_the_nan_that_python_writes_for_a_gap_is_no_label(tmp_path):
    items = read(tmp_path, "t.jsonl", '{"subject": "a", "predicate": "p", "object": "b", "salience": NaN}')
    assert items.frame["salience"].tolist() == [""]


def test_unnamed_and_repeated_columns_pass_through_under_names_of_their_own(tmp_path):
    items = read(tmp_path, "t.csv", ",subject,predicate,object,note,note,\n0,a,p,b,x,y,\n")
    assert list(items.records()) == [
        {"column 1": "0", "subject": "a", "predicate": "p", "object": "b", "note": "x", "note (column 6)": "y"}
    ]
