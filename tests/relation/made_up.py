"""A small world in Chinese, whose text says which events need which products."""

from functools import partial

from modeling.relation.settings import Settings
from tests.candidates.steps import Steps

EVENTS = [first + second for first in "跑游爬露" for second in "步泳山营"]
PRODUCTS = [first + second for first in "红黄蓝绿" for second in "鞋帽伞杯"]


def guide():
    """One sentence for each pair."""
    return [
        f"{event}需要{product}。" if (row + column) % 3 else f"{event}之后我卖了{product}。"
        for row, event in enumerate(EVENTS)
        for column, product in enumerate(PRODUCTS)
    ]


def relation_in(text):
    return "requires" if "需要" in text else "none"


def read_truly(item):
    return {"relation": relation_in(item["text"])}


def mined(site, task):
    steps = Steps(site.ada, task)
    steps.concepts(event=EVENTS, category=PRODUCTS)
    steps.text(*guide())
    return steps


def learn_fast(monkeypatch):
    """The tiny encoder knows nothing, so it needs larger steps than a pretrained one."""
    monkeypatch.setattr("modeling.learners.relation.Settings", partial(Settings, learning_rate=5e-3, max_steps=40))
