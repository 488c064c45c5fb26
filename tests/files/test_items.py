import pytest

from annotation.identity import item_key
from annotation.item_files import read_items
from annotation.kinds import SALIENCE
from projects.errors import Refusal
from tests.files.saving import delimited, save


@pytest.fixture
def read(tmp_path):
    def read(header, *rows, **options):
        return read_items(save(tmp_path, "t.csv", delimited([header.split(), *rows])), SALIENCE, **options).frame

    return read


def test_a_triple_is_known_by_its_folded_text_and_kept_as_given(read):
    frame = read("subject predicate object", ["Café ", "P", "ＴＶ"], ["cafe\u0301", "p", "tv"], ["tv", "p", "café"])
    assert frame["key"].tolist() == [item_key(["café", "p", "tv"])] * 2 + [item_key(["tv", "p", "café"])]
    assert frame["key"].nunique() == 2
    assert frame.loc[2, ["subject", "object"]].tolist() == ["Café ", "ＴＶ"]


def test_keys_never_change_because_databases_hold_them():
    assert item_key(["running", "requires", "running shoes"]) == "a54872793927f7ce038cd02ce5abde74"
    assert item_key(["ab", "c"]) != item_key(["a", "bc"])


def test_a_missing_id_is_made_from_the_triple(read):
    frame = read("id subject predicate object", ["", "a", "p", "b"], ["X 01", "a", "p", "c"])
    assert frame["triple_id"].tolist() == [item_key("apb"), "X 01"]


def test_an_id_may_repeat_only_with_its_triple(read):
    rows = [["1", "a", "p", "b"], ["1", "A", "p", "b"]]
    assert len(read("triple_id subject predicate object", *rows)) == 2
    with pytest.raises(Refusal, match=r"row 4: the id “1” .* row 2"):
        read("triple_id subject predicate object", *rows, ["1", "a", "p", "c"])


def test_an_id_that_is_too_long_is_refused(read):
    with pytest.raises(Refusal, match="row 2: id is longer than 200"):
        read("id subject predicate object", ["x" * 201, "a", "p", "b"])


@pytest.mark.parametrize(
    ("question", "key", "spellings"),
    [
        ("sufficiency", "often", ["often", "Often True", "1", "1.0", "１", "经常"]),
        ("necessity", "occasionally", ["Occasionally", "0.5", "0,5", ".5", "5E-01", "偶尔"]),
        ("necessity", "rarely", [" RARELY ", "0", "很少"]),
        ("salience", "salient", ["1", "TRUE", "yes", "Salient", "显著", "是"]),
        ("salience", "not_salient", ["0", "0.0", "false", "No", "Not salient", "not-salient", "不显著"]),
        ("salience", "", ["", " "]),
    ],
)
def test_labels_become_option_keys(read, question, key, spellings):
    frame = read(f"subject predicate object {question}", *(["a", "p", "b", text] for text in spellings))
    assert frame[question].tolist() == [key] * len(spellings)


@pytest.mark.parametrize(
    ("question", "text"), [("salience", "0.5"), ("salience", "-1"), ("salience", "n/a"), ("sufficiency", "yes")]
)
def test_an_unknown_label_is_refused_with_the_allowed_ones(read, question, text):
    with pytest.raises(Refusal, match=rf"row 3: “{text}” is not a value of {question}. Use one of: \w+ \(1\)"):
        read(f"subject predicate object {question}", ["a", "p", "b", "1"], ["a", "p", "c", text])


def test_label_stands_for_the_target_only_where_that_is_absent(read):
    assert read("subject predicate object label", ["a", "p", "b", "1"]).loc[2, "salience"] == "salient"
    assert (
        read("subject predicate object label salience", ["a", "p", "b", "1", "0"]).loc[2, "salience"] == "not_salient"
    )


def test_absent_questions_and_explanations_are_empty(read):
    frame = read("subject predicate object", ["a", "p", "b"])
    assert frame.loc[2, ["sufficiency", "necessity", "salience", "explanation"]].tolist() == [""] * 4


def test_required_columns_must_be_there_and_filled(read):
    required = ["salience", "explanation"]
    with pytest.raises(Refusal, match="no column named explanation"):
        read("subject predicate object salience", ["a", "p", "b", "1"], required=required)
    with pytest.raises(Refusal, match="row 2: 解释 is empty"):
        read("subject predicate object salience 解释", ["a", "p", "b", "1", ""], required=required)


def test_the_real_triples_are_read_with_their_labels(shared_data):
    frame = read_items(shared_data / "bsee" / "triples.jsonl", SALIENCE).frame
    assert frame["salience"].value_counts().to_dict() == {"not_salient": 12_999, "salient": 5_894}
