import json
from collections import Counter

from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.judgment_files import read_judgments
from projects.errors import Refusal

ODD = st.sampled_from([None, True, 0, 2.5, "", " ", "x", [], [None], [[]], {}, {"id": []}])


def record(**fields):
    return st.fixed_dictionaries({name: st.one_of(usual, usual, ODD) for name, usual in fields.items()})


RESULT = record(from_name=st.just("tone"), value=record(choices=st.just(["Kind"])) | record(rating=st.just(3)))
ANNOTATION = record(
    completed_by=st.just(3), created_at=st.just("2026-03-08"), lead_time=st.just(1), result=st.lists(RESULT, max_size=2)
)
SOUND = {"completed_by": 1, "result": [{"from_name": "tone", "value": {"choices": ["Rude"]}}]}


@settings(max_examples=60)
@given(record(id=st.just(2), data=record(text=st.just("Hello")), annotations=st.lists(ANNOTATION, max_size=2)))
def test_an_odd_task_is_refused_by_its_row_or_leaves_the_others_whole(tmp_path_factory, task):
    path = tmp_path_factory.getbasetemp() / "export.json"
    path.write_text(json.dumps([{"id": "first", "data": {"text": "Hi"}, "annotations": [SOUND]}, task]))
    try:
        outcome = read_judgments(path, "f").answers.frame.iloc[0, :4].tolist()
    except Refusal as refusal:
        outcome = str(refusal).partition(":")[0]
    assert outcome in (["first", "user 1", "tone", "Rude"], "f, row 2")


def test_a_real_export_gives_its_choices_and_texts(shared_data):
    file = read_judgments(shared_data / "export-labelstudio" / "export.json", "export.json")
    assert Counter(file.answers.frame["label"]) == {"Positive": 32, "Neutral": 6, "Negative": 2}
    assert file.items.iloc[0, :2].tolist() == ["671", "Very good"]
