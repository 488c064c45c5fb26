import pytest

from annotation.answer_files import read_answers
from projects.errors import Refusal
from tests.files.saving import delimited, save


@pytest.fixture
def read(tmp_path):
    return lambda *rows, header="item worker label": read_answers(
        save(tmp_path, "a.csv", delimited([header.split(), *rows]))
    )


def test_the_last_of_repeated_answers_counts(read):
    answers = read(["1", "José", "a"], ["1", "bo", "a"], [" 1", "Jose\u0301", "b"])
    assert answers.frame["label"].to_dict() == {3: "a", 4: "b"}
    assert answers.repeated_rows == [2]


def test_answers_to_different_questions_are_no_repeats(read):
    answers = read(["1", "al", "q1", "a"], ["1", "al", "q2", "A"], header="item worker question label")
    assert answers.frame[["question", "label"]].to_numpy().tolist() == [["q1", "a"], ["q2", "A"]]


def test_an_empty_label_is_a_missing_rating_and_replaces_nothing(read):
    answers = read(["1", "al", "a"], ["1", "al", " "])
    assert answers.frame["label"].tolist() == ["a"]
    assert (answers.unanswered_rows, answers.repeated_rows) == ([3], [])


@pytest.mark.parametrize(
    ("labels", "categories"),
    [
        (["1", "1.0", "1,0", "+1", "1e0", "１"], ["1"]),
        (["Not sure", "not  sure ", "NOT SURE"], ["Not sure"]),
        (["-1", "1", "NA", "null"], ["-1", "1", "NA", "null"]),
        (["1,250", "1.25"], ["1,250", "1.25"]),
        (["9007199254740992", "9007199254740993"], ["9007199254740992", "9007199254740993"]),
    ],
)
def test_spellings_of_one_label_are_one_category(read, labels, categories):
    answers = read(*([item, "al", label] for item, label in enumerate(labels)))
    assert answers.frame["label"].unique().tolist() == categories


def test_a_rare_word_among_numbers_is_pointed_out(read):
    numbers = [[item, "al", item % 3] for item in range(20)]
    assert read(*numbers, [20, "al", "about 2"]).doubtful_labels() == {"about 2": 22}
    assert read(*numbers[:2], [20, "al", "unsure"]).doubtful_labels() == {}


def test_ids_that_only_look_alike_stay_apart(read):
    assert len(read(*([item, "al", "x"] for item in ("7", "007", "aB", "Ab"))).frame) == 4


def test_an_answer_needs_a_worker(read):
    with pytest.raises(Refusal, match="row 3: annotator is empty"):
        read(["1", "al", "a"], ["Total", "", "1"], header="task annotator answer")


def test_a_row_of_totals_is_not_taken_for_an_answer(read):
    with pytest.raises(Refusal, match="row 4: this looks like a row of totals"):
        read([1, 1, 1], [1, 2, 1], ["Total", 3, 2])
    assert len(read(["sum", 1, 1], ["sum", 2, 1]).frame) == 2


def test_a_file_of_empty_labels_is_refused(read):
    with pytest.raises(Refusal, match="every label is empty"):
        read(["1", "al", ""])
