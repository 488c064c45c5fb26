from pathlib import Path

import pytest

from annotation.item_files import read_items
from annotation.kinds import SALIENCE
from annotation.phrasing import SHIPPED, phrasing_for

DEMO = Path(__file__).parents[2] / "bsee" / "demo"
QUESTIONS = [question.key for question in SALIENCE.questions]


@pytest.fixture(scope="module")
def triples():
    return read_items(DEMO / "triples.csv", SALIENCE, required=QUESTIONS).frame


@pytest.fixture(scope="module")
def gold():
    return read_items(DEMO / "gold.csv", SALIENCE, required=[*QUESTIONS, "explanation"]).frame


def test_no_demo_triple_is_repeated_or_also_gold(triples, gold):
    assert len({*triples["key"], *gold["key"]}) == len(triples) + len(gold)


def test_the_demo_shows_every_shipped_predicate(triples):
    assert {phrasing_for(predicate, {}) for predicate in triples["predicate"]} == set(SHIPPED.values())


def test_gold_is_balanced_and_salient_exactly_when_both_answers_are_often(gold):
    both_often = (gold["sufficiency"] == "often") & (gold["necessity"] == "often")
    assert both_often.equals(gold["salience"] == "salient")
    assert both_often.mean() == 0.5


def test_the_instructions_give_away_no_gold_answer(gold):
    for triple in gold.to_dict("records"):
        assert phrasing_for(triple["predicate"], {}).sentence(triple).lower() not in SALIENCE.instructions.lower()
