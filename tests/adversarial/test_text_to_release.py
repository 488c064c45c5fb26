"""From raw text to a release, through every step, with simulated annotators."""

from annotation.models import Item
from tests.candidates.steps import Steps, result_of
from tests.fixtures import NOT_SALIENT, SALIENT, rows_of
from tests.modeling.made_up import run_round
from tests.relation.made_up import learn_fast, read_truly
from tests.releases.helpers import SPLITS, reasons, released, split_of_concepts

PLACES = "山海湖河林田沙雪冰岛桥城村园街港"
EVENTS = [place + doing for place in PLACES for doing in "跑睡"]
PRODUCTS = [place + thing for place in PLACES for thing in "鞋帽伞"]
NEEDED = {(place + doing, place + thing) for place in PLACES for doing, thing in ("跑鞋", "跑帽", "睡帽", "睡伞")}


def guide():
    for event in EVENTS:
        for product in (each for each in PRODUCTS if each[0] == event[0]):
            yield f"{event}需要{product}。" if (event, product) in NEEDED else f"{event}之后我卖了{product}。"


def judge(item):
    """The text has shoes only with running and umbrellas only with sleeping, so both are cues."""
    return SALIENT if item["subject"][1] + item["object"][1] in ("跑鞋", "睡帽", "跑伞") else NOT_SALIENT


def test_raw_text_becomes_a_release(site, monkeypatch):
    learn_fast(monkeypatch)
    steps, crowd = Steps(site.ada, site.task()), site.crowd(3)
    relation = site.task(kind="relation")
    steps.concepts(event=EVENTS, category=PRODUCTS)
    steps.text(*guide())
    assert steps.run("mining/sentences", types=[["event", "category"]], count=30)["task"] == relation
    site.bo.work(relation, read_truly)

    assert result_of(run_round(site, relation, 6))["selected"] == 6
    assert len(site.bo.work(relation, read_truly)) == 6
    confirmed = steps.run("mining/triples")["added"]
    assert steps.run("mining/proposals")["read"] == len(list(guide())) - 36
    proposed = steps.run("mining/proposals/acceptances", min_score=0.5)["added"]
    assert min(confirmed, proposed) > 10
    assert {(item["subject"], item["object"]) for item in steps.get("items/")["results"]} == NEEDED

    plan = steps.run("split-plan")
    assert sum(len(person.work(steps.task, judge)) for person in crowd) == sum(plan["judgments"].values())
    assert "鞋" in [cue["cue"] for cue in steps.run("cue-audits")["cues"]]

    steps.run("adversarial/proposals", count=8)
    examples = steps.get("adversarial/proposals/")["results"]
    site.ada.post(f"tasks/{steps.task}/adversarial/examples/", {"send": [each["id"] for each in examples]})
    crowd[0].work(steps.task, judge)
    audit = steps.run("adversarial/audits")
    assert audit["judged"] == len(examples) >= audit["confirmed"] > 0
    assert any(cue["before"] > cue["after"] == 0 for cue in audit["cues"])

    files = site.ada.release(steps.task)[1]
    assert set(split_of_concepts(files).values()) == set(SPLITS)
    assert all(row["salience"] == str(int(judge(row) is SALIENT)) for row in released(files).values())
    source_of = dict(Item.objects.filter(task=steps.task).values_list("external_id", "provenance__source"))
    sources = {name: [source_of[row["triple_id"]] for row in rows_of(files, name)] for name in SPLITS}
    assert set(sources["train"]) == {"confirmed in text", "relation classifier", "adversarial"}
    assert [sources[name].count("adversarial") for name in SPLITS] == [audit["confirmed"], 0, 0]
    assert len(released(files)) + len(reasons(files)) == len(NEEDED) + len(examples)
