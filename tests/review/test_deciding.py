import pytest

from annotation.models import Item
from tests.fixtures import NOT_SALIENT, SALIENT


def queue(site, task, query=""):
    return site.ada.get(f"tasks/{task}/review/{query}")["results"]


def names(site, task):
    return [case["item"]["triple_id"] for case in queue(site, task)]


def flag(person, task, comment):
    (card,) = person.claim(task)
    person.request("put", f"assignments/{card['id']}/", {"flag": comment})


def test_the_queue_has_the_flagged_and_then_the_most_doubtful_with_all_votes(site, voted):
    flag(site.bo, voted, "A typo?")
    flagged, doubtful, other = queue(site, voted)
    assert names(site, voted) == ["t3", "t2", "t1"]
    assert [(each["worker"], each["comment"]) for each in flagged["flags"]] == [("Bo", "A typo?")]
    assert [vote["answers"]["salience"] for vote in doubtful["votes"]] == ["not_salient"] * 2 + ["salient"] * 3
    assert [(each["source"], each["confidence"]) for each in doubtful["labels"]] == [("aggregated", 0.6)]
    assert queue(site, voted, f"?id={other['id']}&id={Item.objects.get(external_id='t0').pk}") == [other]


def test_a_decision_overrides_the_votes_erases_none_and_can_be_withdrawn(site, voted):
    votes = site.ada.judgments(voted)
    site.ada.post(f"tasks/{voted}/decisions/", {"items": ["t2"], "answers": {"salience": "not_salient"}})
    assert b"not_salient,adjudicated" in site.ada.get(f"tasks/{voted}/results.csv")
    assert (names(site, voted), site.ada.judgments(voted)) == (["t1"], votes)
    site.ada.post(f"tasks/{voted}/decisions/", {"items": ["t2"], "answers": {}})
    assert names(site, voted) == ["t2", "t1"]


def test_a_decision_resolves_the_flags_that_the_lead_has_seen(site, voted):
    flag(site.bo, voted, "First")
    seen = [each["id"] for each in queue(site, voted)[0]["flags"]]
    flag(site.cy, voted, "Meanwhile")
    site.ada.post(f"tasks/{voted}/decisions/", {"items": ["t3"], "answers": SALIENT, "flags": seen})
    assert {each["comment"]: each["is_resolved"] for each in queue(site, voted)[0]["flags"]} == {
        "First": True,
        "Meanwhile": False,
    }
    site.ada.post(f"tasks/{voted}/decisions/", {"items": ["t3"], "answers": SALIENT})
    assert "t3" not in names(site, voted)


@pytest.mark.parametrize(
    "body",
    [
        {"answers": {"salience": "maybe"}},
        {"answers": {"necessity": "often"}},
        {"answers": SALIENT | {"mood": "good"}},
        {"answers": {}, "explanation": "No answer."},
        {"items": ["t1", "t9"]},
    ],
)
def test_a_decision_that_does_not_fit_changes_nothing(site, voted, body):
    site.ada.post(f"tasks/{voted}/decisions/", {"items": ["t1"], "answers": SALIENT} | body, status=400)
    assert names(site, voted) == ["t2", "t1"]


def test_a_decision_with_an_explanation_is_gold(site, voted):
    site.ada.post(f"tasks/{voted}/decisions/", {"items": ["t2"], "answers": NOT_SALIENT, "explanation": "Too rare."})
    item = Item.objects.bank().get()
    assert (item.external_id, item.gold, item.explanation, item.assignments.count()) == (
        "t2",
        NOT_SALIENT,
        "Too rare.",
        5,
    )
    assert names(site, voted) == ["t1"]
    site.ada.post(f"tasks/{voted}/decisions/", {"items": ["t2"], "answers": SALIENT}, status=409)


def test_a_kind_without_options_has_its_flags_reviewed(site):
    task = site.task([{"verb": "swallow", "slot": "object"}], kind="elicitation")
    flag(site.bo, task, "Metaphor?")
    (case,) = site.ada.browser().get(f"/tasks/{task}/review/").context["setup"]["cases"]
    site.ada.post(f"tasks/{task}/decisions/", {"items": [case["item"]["item_id"]], "answers": {"typical": "x"}}, 400)
    site.ada.browser().post(f"/tasks/{task}/items/{case['id']}/", {"action": "resolve"})
    assert queue(site, task) == []
