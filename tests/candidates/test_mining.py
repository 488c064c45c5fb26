import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotation.kinds import RELATION
from annotation.models import Item, Task
from candidates.mining import pairs, sources
from candidates.mining.sentences import send_sentences, unasked_sentences
from candidates.mining.triples import PROPOSED, Statement, add_triples
from projects.models import Membership
from tests.candidates.steps import Steps, result_of
from tests.fixtures import run_jobs, triples

GUIDE = (
    "Never go camping without a Tent. We sold the tent and the stove.",
    "Take a tent for camping!",
    "Running shoes make running safe.",
    "The tentative camper stays at home.",
)


@pytest.fixture
def steps(site):
    steps = Steps(site.ada, site.task())
    steps.concepts(event=["camping", "running"], category=["tent", "stove", "shoes", "running shoes"])
    return steps


def contents(task):
    return [item.content for item in Item.objects.filter(task=task).order_by("pk")]


def answer_all(site, task, relation_of):
    for person in site.bo, site.cy, site.ada:
        person.work(task, lambda item: {"relation": relation_of(item)})


def test_pairs_are_counted_within_sentences_and_keep_them_as_evidence(steps):
    assert steps.text(*GUIDE)["matched"] == {
        "concepts": 6,
        "sentences": 5,
        "sentences_with_a_pair": 4,
        "pairs": 3,
        "pairs_kept": 3,
    }
    found = steps.pairs()
    assert {pair: each["count"] for pair, each in found.items()} == {
        ("camping", "tent"): 2,
        ("stove", "tent"): 1,
        ("running", "running shoes"): 1,
    }
    assert found["camping", "tent"]["evidence"] == ["Never go camping without a Tent.", "Take a tent for camping!"]


def test_text_and_concepts_that_come_again_count_once(steps):
    steps.text(*GUIDE)
    assert steps.text(*GUIDE) == {"added": 0, "existing": 5}
    more = steps.text("TAKE A TENT FOR CAMPING!", "A tent is half of camping.", name="more.txt")
    assert (more["added"], more["existing"]) == (1, 1)
    assert steps.pairs()["camping", "tent"]["count"] == 3
    assert steps.concepts(audience=["TENT"]) == {"added": 0, "existing": 1, "of_another_type": 1}
    assert [file["name"] for file in steps.get("mining/")["files"]] == ["guide.txt", "more.txt"]


def test_a_later_list_is_matched_in_earlier_text(steps):
    steps.text(*GUIDE)
    result_of(steps.upload("mining/concepts", "camper\nhome\n", "people.txt", type="audience"))
    assert steps.pairs()["camper", "home"]["types"] == ["audience", "audience"]


def test_removing_a_file_or_a_list_leaves_the_counts_of_the_rest(steps):
    steps.text(*GUIDE)
    steps.text(GUIDE[1], "Shoes and a stove.", name="more.txt")
    steps.run("mining/removals", text_file=steps.get("mining/")["files"][0]["id"])
    assert {pair: each["count"] for pair, each in steps.pairs().items()} == {
        ("camping", "tent"): 1,
        ("shoes", "stove"): 1,
    }
    steps.run("mining/removals", type="event")
    assert list(steps.pairs()) == [("shoes", "stove")]


def test_another_projects_file_cannot_be_removed(site, steps):
    steps.text(*GUIDE)
    project = site.olga.get("projects/")["results"][0]["id"]
    hers = Steps(site.olga, site.olga.post("tasks/", {"project": project, "kind": "salience"})["id"])
    hers.run("mining/removals", text_file=steps.get("mining/")["files"][0]["id"], type="event")
    assert len(steps.pairs()) == 3
    assert len(steps.get("mining/")["files"]) == 1


def test_a_rare_pair_of_types_is_kept_when_there_are_too_many_pairs(steps, monkeypatch):
    monkeypatch.setattr(pairs, "MAX_PAIRS", 2)
    matched = steps.text("tent stove shoes", "a tent, a stove, shoes", "the stove, the tent", "camping running")[
        "matched"
    ]
    assert (matched["pairs"], set(steps.pairs())) == (4, {("stove", "tent"), ("camping", "running")})


def test_text_past_the_limit_is_refused_whole(steps, monkeypatch):
    monkeypatch.setattr(sources, "MAX_SENTENCES", 4)
    assert "4 sentences" in steps.upload("mining/texts", "\n".join(GUIDE), "guide.txt")["error"]
    assert steps.get("mining/")["files"] == []


def test_the_chosen_types_are_sent_most_frequent_first_and_never_twice(steps):
    steps.text(*GUIDE)
    first = steps.run("mining/sentences", types=[["Event", "category"]], count=1)
    assert Task.objects.get(pk=first["task"]).kind == "relation"
    assert steps.run("mining/sentences", count=9)["added"] == 1
    assert steps.run("mining/sentences", count=9)["added"] == 0
    assert contents(first["task"]) == [
        {"text": "Never go <e1>camping</e1> without a <e2>Tent</e2>.", "subject": "camping", "object": "tent"},
        {"text": "<e2>Running shoes</e2> make <e1>running</e1> safe.", "subject": "running", "object": "running shoes"},
    ]
    provenance = Item.objects.filter(task=first["task"]).order_by("pk")[0].provenance
    assert provenance == {"source": "text", "file": "guide.txt", "row": 1, "cooccurrences": 2}
    assert "category, event" in steps.job("mining/sentences", types=[["evnt", "category"]])["error"]


def test_two_events_are_asked_about_only_on_request(steps):
    steps.text("Camping or running, take a tent.")
    assert steps.run("mining/sentences")["added"] == 2
    assert steps.run("mining/sentences", types=[["event", "event"]])["added"] == 1


def test_confirmed_relations_become_salience_items_with_their_evidence(site, steps):
    steps.text(*GUIDE)
    relation = steps.run("mining/sentences")["task"]
    assert steps.run("mining/triples")["added"] == 0
    answer_all(site, relation, lambda item: "requires" if item["subject"] == "camping" else "none")
    assert steps.run("mining/triples") == {"added": 1, "existing": 0, "task": steps.task}
    assert steps.run("mining/triples")["existing"] == 1
    item = Item.objects.get(task=steps.task)
    assert item.content == {"subject": "camping", "predicate": "requires", "object": "tent"}
    assert item.provenance == {"source": "confirmed in text", "evidence": ["Never go camping without a Tent."]}


def test_a_project_whose_predicates_put_the_product_first_gets_its_triples_that_way(site):
    steps = Steps(site.ada, site.task(triples(1, predicate="品类_适用_场景")))
    steps.concepts(场景=["防雨"], 品类=["雨鞋"])
    steps.text("防雨（加厚）儿童雨鞋")
    relation = steps.run("mining/sentences")["task"]
    answer_all(site, relation, lambda _: "品类_适用_场景")
    steps.run("mining/triples")
    assert contents(steps.task)[-1] == {"subject": "雨鞋", "predicate": "品类_适用_场景", "object": "防雨"}


def test_the_desk_highlights_the_mentions_whatever_else_the_sentence_holds(steps):
    steps.text("<e1>Buy</e1> a ＴＥＮＴ for camping")
    (content,) = contents(steps.run("mining/sentences")["task"])
    highlighted = [part for part in RELATION.read(content, None)["parts"] if part[1]]
    assert highlighted == [("ＴＥＮＴ", "associate"), ("camping", "concept")]


def test_a_model_gets_the_unasked_sentences_and_hands_back_scored_triples(site, steps):
    steps.text(*GUIDE)
    lead, task = Membership.objects.get(project=site.project, name="Ada"), Task.objects.get(pk=steps.task)
    first, *rest = unasked_sentences(site.project)
    assert len(rest) == 3
    relation, (sent,), _ = send_sentences(lead, task, [first], {"round": 1})
    assert relation.items.get(pk=sent).provenance["round"] == 1
    assert list(unasked_sentences(site.project)) == rest

    said = [Statement("camping", "requires", "tent", text, score) for text, score in (("Weak.", 0.6), ("Strong.", 0.9))]
    _, (item,), _ = add_triples(lead, task, said, {"source": PROPOSED})
    assert task.items.get(pk=item).provenance == {"source": PROPOSED, "score": 0.9, "evidence": ["Strong.", "Weak."]}


def test_the_page_leads_from_one_stage_to_the_next(site):
    browser, path = site.ada.browser(), f"/tasks/{site.task()}/mining/"

    def next_after(**data):
        job = browser.post(path, data)
        run_jobs()
        assert "Continue" in browser.get(job.url).text
        return [name for name, state in browser.get(path).context["stage"].items() if state == "next"]

    concepts = SimpleUploadedFile("list.csv", b"concept,type\ntent,category\ncamping,event")
    assert next_after(action="concepts", file=concepts) == ["text"]
    assert next_after(action="text", file=SimpleUploadedFile("guide.txt", GUIDE[1].encode())) == ["sending"]
    assert browser.get(path).context["forms"]["sending"].initial == {"types": ["event\tcategory"]}
    assert next_after(action="send", types=["category\tevent"], count=5) == ["answering"]
    answer_all(site, Task.objects.get(kind="relation").pk, lambda _: "capable of")
    assert next_after(action="confirm") == ["proposals"]
    assert Item.objects.get(task__kind="salience").content["subject"] == "tent"
    assert next_after(action="remove", type="event") == ["proposals"]
    assert "No sentence holds two" in browser.get(path).text
