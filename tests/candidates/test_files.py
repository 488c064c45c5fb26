import gzip
import io
import json
from itertools import islice

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from candidates.mining.files import MAX_SENTENCE_LENGTH, read_concepts, read_sentences, split_sentences
from projects.errors import Refusal
from projects.tables import limits, streaming
from projects.tables.lines import read_lines
from tests.fixtures import csv_bytes

TEXTS = ['Text, "tents" and more. Dr. Li packs 1.5 kg.', "露营需要帐篷。跑步需要跑鞋！"]
SENTENCES = ['Text, "tents" and more.', "Dr. Li packs 1.5 kg.", "露营需要帐篷。", "跑步需要跑鞋！"]
ROWS = [{"id": number, "Title": text} for number, text in enumerate(TEXTS)]


def workbook():
    book, content = Workbook(), io.BytesIO()
    for row in [["标题"], *([text] for text in TEXTS)]:
        book.active.append(row)
    book.save(content)
    return content.getvalue()


@pytest.fixture
def saved(tmp_path):
    def save(name, content):
        (path := tmp_path / "upload").write_bytes(content.encode() if isinstance(content, str) else content)
        return path, name

    return save


FORMS = {
    "plain.txt": "\n".join(TEXTS),
    "windows.txt": "\r\n\r\n".join(TEXTS).encode("utf-16"),
    "gbk.txt": "\r".join(TEXTS).encode("gbk"),
    "packed.txt.gz": gzip.compress("\n".join(TEXTS).encode("utf-8-sig")),
    "table.csv": csv_bytes(ROWS),
    "table.csv.gz": gzip.compress(csv_bytes(ROWS)),
    "tabs.txt": "id\ttext\n" + "\n".join(f"1\t{text}" for text in TEXTS),
    "lines.jsonl": "\n".join(map(json.dumps, ROWS)),
    "array.json": json.dumps(ROWS, indent=1),
    "book.xlsx": workbook(),
}


@pytest.mark.parametrize("name", FORMS)
def test_text_gives_the_same_sentences_however_it_is_saved(saved, name):
    assert [sentence for _, sentence in read_sentences(*saved(name, FORMS[name]))] == SENTENCES


def test_the_lead_can_name_the_column(saved):
    file = saved("reviews.csv", 'stars,Review Body\n5,"Good tent\nDry, too"\n1,Wet')
    assert list(read_sentences(*file, "review body")) == [(2, "Good tent"), (2, "Dry, too"), (4, "Wet")]
    with pytest.raises(Refusal, match="stars, Review Body"):
        list(read_sentences(*file))


def test_the_encoding_is_found_however_late_it_shows(saved):
    content = (f"{'plain ' * 90}\n" * 2500 + "露营需要帐篷和睡袋").encode("gbk")
    assert list(read_sentences(*saved("late.txt", content)))[-1] == (2501, "露营需要帐篷和睡袋")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.jsonl", '{"text": "a"}\n' * 4 + '{"text": \n', "row 5"),
        ("a.csv", "id,text\n" + "1,a\n" * 4 + "2,b,c\n", "row 6: there are 3 cells"),
        ("a.txt", "fine\n" + "x" * 101, "row 2: the line is longer"),
        ("a.txt.gz", gzip.compress(b"word\n" * 300), "unpacks to more"),
        ("a.txt", "one\ntwo\0\n", "row 2: there is a NUL"),
        ("a.txt", " \n\n", "no data rows"),
        ("a.csv", "id,text\n1,\n", "no data rows"),
    ],
    ids=["json", "csv", "long line", "bomb", "nul", "blank", "no text"],
)
def test_a_fault_anywhere_in_the_stream_is_named(saved, monkeypatch, name, content, cause):
    monkeypatch.setattr(streaming, "BATCH", 2)
    monkeypatch.setattr(limits, "MAX_LINE_LENGTH", 100)
    monkeypatch.setattr(limits, "MAX_STREAMED_BYTES", 1000)
    with pytest.raises(Refusal, match=cause):
        list(read_sentences(*saved(name, content)))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("list.txt", "name\n tent, large \n"),
        ("list.csv", '概念;类型\nname;category\n"tent, large";\n'),
        ("table.txt", 'concept,type\nname,category\n"tent, large",category\n'),
    ],
)
def test_concepts_come_from_a_plain_list_or_a_table(saved, name, content):
    assert list(read_concepts(*saved(name, content), "category")) == [("name", "category"), ("tent, large", "category")]


@pytest.mark.parametrize(("content", "cause"), [("tent\n", "has no type"), ("tent\tcategory\n", "holds a tab")])
def test_a_list_without_types_or_headings_is_refused(saved, content, cause):
    with pytest.raises(Refusal, match=cause):
        list(read_concepts(*saved("list.txt", content)))


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(st.sampled_from(["word ", "Go. ", "帐篷。", "“", "”", "\n", "，", "e.g. ", "x" * 350, "!", "("])).map(
        "".join
    )
)
def test_splitting_loses_only_white_space(text):
    sentences = list(split_sentences(text))
    assert "".join("".join(sentences).split()) == "".join(text.split())
    assert all(0 < len(each) <= MAX_SENTENCE_LENGTH and "\n" not in each for each in sentences)


def test_a_gzip_file_that_packs_tighter_than_any_text_is_refused_early(tmp_path):
    path = tmp_path / "titles.txt.gz"
    path.write_bytes(gzip.compress((b" " * 999 + b"\n") * 40_000))
    lines = read_lines(path, path.name)
    with pytest.raises(Refusal, match="100 times its size"):
        list(islice(lines, 20_000))
