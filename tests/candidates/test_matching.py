import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from candidates.matching import Matcher, Mention
from projects.text import fold


def found(concepts, text):
    return [text[mention.start : mention.end] for mention in Matcher(concepts).find(text)]


@pytest.mark.parametrize(
    ("concepts", "text", "expected"),
    [
        (["running", "running shoes", "shoes"], "Running shoes for running", ["Running shoes", "running"]),
        (["tea"], "steam teapot tea, TEA", ["tea", "TEA"]),
        (["running", "running shoe"], "running shoes", ["running"]),
        (["caf", "café"], "cafe\u0301s and a cafe\u0301", ["cafe\u0301"]),
        (["a", "a b", "a b c", "b c"], "a b cd", ["a b"]),
        (["children"], "children's boots", ["children"]),
        (["c++"], "C++17", ["C++"]),
        (["雨鞋", "儿童", "儿童雨鞋", "防雨"], "新款儿童雨鞋防雨", ["儿童雨鞋", "防雨"]),
        (["usb", "t恤", "数据线"], "USB数据线纯棉T恤 usb3 shirt恤", ["USB", "数据线", "T恤"]),
        (["nike", "跑鞋"], "㈱…ＮＩＫＥ跑鞋", ["ＮＩＫＥ", "跑鞋"]),
        (["strasse", "bike"], "  Straße bike", ["Straße", "bike"]),
        (["株"], "㈱", []),
        (["", "  "], "anything", []),
    ],
)
def test_the_longest_whole_words_are_found_as_written(concepts, text, expected):
    assert found(concepts, text) == expected


def test_a_mention_names_the_first_spelling_in_the_list():
    assert Matcher(["Tent", "tent"]).find("a TENT") == [Mention(2, 6, "Tent")]


words = st.text("abAß ｂﬁ雨鞋，…e\u0301", min_size=1, max_size=3)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(words, max_size=6), st.lists(words, max_size=8).map("".join))
def test_mentions_are_in_order_and_read_as_their_concepts(concepts, text):
    matcher, previous_end = Matcher(concepts), 0
    for start, end, concept in matcher.find(text):
        assert previous_end <= start < end
        assert fold(text[start:end]) == fold(concept)
        previous_end = end
    assert matcher.concepts_in(text) == list(dict.fromkeys(mention.concept for mention in matcher.find(text)))
