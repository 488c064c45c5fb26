import io
import json

import numpy as np
import openpyxl
import pytest

from projects.errors import Refusal
from projects.tables import writing
from projects.tables.writing import jsonl_bytes, xlsx_bytes


def opened(sheets):
    return openpyxl.load_workbook(io.BytesIO(xlsx_bytes(sheets)))


def test_json_lines_hold_characters_and_one_record_to_a_line():
    records = [{"subject": "雨鞋", "object": "=1+1"}, {"subject": "a\u2028b\u2029c\x85d\ne", "n": -0.2}]
    lines = jsonl_bytes(records).decode().splitlines()
    assert lines[0] == '{"subject": "雨鞋", "object": "=1+1"}'
    assert [json.loads(line) for line in lines] == records


@pytest.mark.parametrize("text", ["=1+1", "{=A1}", "007", "-0.2", "https://example.org", "雨鞋", " a ", "<r>&</r>"])
def test_text_in_a_workbook_stays_text(text):
    cell = opened({"Data": [[text]]})["Data"]["A1"]
    assert (cell.value, cell.data_type, cell.hyperlink) == (text, "s", None)


def test_numbers_stay_numbers_and_gaps_stay_empty():
    sheet = opened({"Data": [[-0.2, None, np.int64(3), float("nan"), True]]})["Data"]
    assert list(sheet.values) == [(-0.2, None, 3, None, True)]


def test_rows_past_the_limit_continue_on_another_sheet(monkeypatch):
    monkeypatch.setattr(writing, "SHEET_ROWS", 3)
    book = opened({"a/b": iter([["n"], [1], [2], [3]])})
    assert {sheet.title: list(sheet.values) for sheet in book} == {
        "a b": [("n",), (1,), (2,)],
        "a b (2)": [("n",), (3,)],
    }


def test_a_cell_that_excel_would_cut_is_refused():
    with pytest.raises(Refusal, match="Row 2"):
        xlsx_bytes({"Data": [["text"], ["x" * 32_768]]})
