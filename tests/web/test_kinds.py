"""What is particular to each kind of task, and that the shared machinery serves it."""

import csv
import io
import random

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.kinds import RELATION
from annotation.models import Item, Task
from annotation.phrasing import PLAIN
from projects.errors import Refusal
from tests.fixtures import rows_of, triples

NOUNS = [{"noun": "dog"}, {"noun": "moon"}]
DOG = {
    "sentience": "CAT",
    "mass-count": "CAR",
    "phase": "WOOD",
    "size": "CAT-PERSON",
    "weight": "DUMBBELL-PERSON",
    "rigidity": "SKIN",
}
SENTENCE = {"text": "Never go camping without a Tent.", "subject": "camping", "object": "tent"}


def table_of(content):
    return list(csv.DictReader(io.StringIO(content.decode(), newline="")))


def results(site, task):
    return table_of(site.ada.get(f"tasks/{task}/results.csv"))


def option_keys(site, task):
    return {
        each["key"]: [option["key"] for option in each["options"]]
        for each in site.bo.get(f"tasks/{task}/")["questions"]
    }


def test_the_plausibility_template_sets_up_three_tasks_with_five_votes_for_events(site):
    made = site.ada.post(f"projects/{site.project}/template/", {"template": "plausibility"}, 201)
    assert [(task["kind"], task["overlap"]) for task in made] == [
        ("elicitation", 3),
        ("plausibility", 5),
        ("landmarks", 5),
    ]


def test_plausibility_goes_from_the_test_to_agreement_and_a_release(site):
    def truth(item):
        return {"plausible": "no" if int(item["triple_id"][1:]) % 2 else "yes"}

    bank = triples(10, 100, predicate="lift", plausible=lambda n: 1 - n % 2, explanation="Weight.")
    task = site.task(triples(8, predicate="lift"), bank, kind="plausibility", overlap=2)
    assert len(site.bo.work(task, truth)) == len(site.cy.work(task, truth)) == 18
    assert site.ada.get(f"tasks/{task}/agreement/")["questions"]["plausible"]["fleiss_kappa"] == 1
    _, files = site.ada.release(task)
    assert all(row["plausible"] == str(1 - int(row["triple_id"][1:]) % 2) for row in rows_of(files, "train"))
    assert "Wang, Durrett and Erk" in files["README.md"].decode()
    assert "8 of 8 items have a label" in site.ada.browser().get(f"/tasks/{task}/results/").text
    assert not Task.objects.get().project.predicates.exists()


def test_simulated_annotators_fill_the_landmark_task_and_it_exports_the_published_table(site, shared_data):
    published = table_of((shared_data / "pep3k/noun_bins.csv").read_bytes())
    task = site.task([{"noun": row["noun"]} for row in published], kind="landmarks")
    bins = {row["noun"]: {key: value for key, value in row.items() if key != "noun"} for row in published}
    for person in (site.bo, site.cy):
        person.work(task, lambda item: bins[item["noun"]], limit=250)
    exported = results(site, task)
    assert (exported, list(exported[0])) == (published, list(published[0]))


def test_the_published_table_imports_and_exports_unchanged(site, shared_data):
    content = (shared_data / "pep3k/noun_bins.csv").read_bytes()
    task = site.task(content, kind="landmarks")
    assert site.ada.get(f"tasks/{task}/results.csv").splitlines() == content.splitlines()
    assert site.bo.claim(task) == []


def test_a_noun_lies_at_the_median_of_its_votes_on_each_scale(site):
    task = site.task(NOUNS[:1], kind="landmarks", overlap=3)
    for person, size in ((site.bo, "-WATCH"), (site.cy, "CAT-PERSON"), (site.ada, "STADIUM-")):
        person.work(task, DOG | {"size": size})
    assert results(site, task) == [{"noun": "dog"} | DOG]
    scales = site.ada.browser().get(f"/tasks/{task}/results/").context["scales"]
    assert [(option.label, nouns) for option, _, nouns in scales[3][1] if nouns] == [("cat – person", ["dog"])]


@pytest.mark.parametrize("size", ["WATCH", "3"])
def test_a_bin_that_could_be_either_of_two_is_refused(site, size):
    assert "row 2" in site.ada.upload(site.task(kind="landmarks"), [{"noun": "dog", "size": size}])["error"]


def test_a_partly_binned_noun_is_still_asked_about(site):
    assert len(site.bo.claim(site.task([{"noun": "dog", "size": "cat-person"}], kind="landmarks"))) == 1


def test_a_lead_edits_landmarks_until_they_have_answers(site):
    task, browser = site.task(NOUNS, kind="landmarks"), site.ada.browser()
    page = f"/tasks/{task}/attributes/"
    edit = {"title": "Size", "prompt": "How big?", "landmarks": "coin，cat, house", "between": 0}
    edit = {f"old-size-{name}": value for name, value in edit.items()} | {"action": "save-size"}
    browser.post(page, edit)
    browser.post(page, {"action": "remove-weight"})
    browser.post(page, {"action": "suggest-edibility"})
    new = {"action": "add", "new-title": "Shine", "new-prompt": "?", "new-landmarks": "coal, glass", "new-between": 1}
    assert "cannot be the name" in browser.post(page, new | {"new-title": "Source"}).text
    browser.post(page, new)
    keys = option_keys(site, task)
    assert (keys["size"], keys["shine"]) == (["COIN", "CAT", "HOUSE"], ["-COAL", "COAL-GLASS", "GLASS-"])
    assert list(keys) == ["sentience", "mass-count", "phase", "size", "rigidity", "edibility", "shine"]

    site.bo.work(task, {key: options[0] for key, options in keys.items()})
    assert browser.post(page, edit | {"old-size-landmarks": "a, b"}).status_code == 200
    assert browser.post(page, {"action": "remove-size"}).status_code == 400
    assert option_keys(site, task) == keys


def test_an_attribute_added_later_is_asked_alone_and_joins_the_table(site):
    task = site.task(NOUNS[:1], kind="landmarks")
    site.bo.work(task, DOG)
    site.ada.browser().post(f"/tasks/{task}/attributes/", {"action": "suggest-hollowness"})
    extension = Task.objects.get(extends=task).pk
    site.ada.upload(task, NOUNS)
    assert len(site.bo.work(extension, {"hollowness": "SPONGE"})) == 2
    assert results(site, task) == [
        {"noun": "dog"} | DOG | {"hollowness": "SPONGE"},
        {"noun": "moon"} | dict.fromkeys(DOG, "") | {"hollowness": "SPONGE"},
    ]


def test_elicited_words_are_merged_counted_and_can_be_struck(site):
    task = site.task([{"verb": "swallow", "slot": "object"}], kind="elicitation", overlap=2)
    site.bo.work(task, {"typical": "Pill，candy、 pill", "atypical": ["coin"], "implausible": "desk"})
    site.cy.work(task, {"typical": "pill", "atypical": "pride", "implausible": "coin"})
    browser, item = site.ada.browser(), Item.objects.get().pk
    for action, word in (("strike", "PRIDE"), ("strike", "desk"), ("restore", "desk")):
        browser.post(f"/tasks/{task}/results/", {"item": item, action: word})
    counts = {row["word"]: (row["typical"], row["atypical"], row["implausible"]) for row in results(site, task)}
    assert counts == {"Pill": tuple("200"), "candy": tuple("100"), "coin": tuple("011"), "desk": tuple("001")}
    assert "pride" in {row["label"] for row in site.ada.judgments(task)}
    book = openpyxl.load_workbook(io.BytesIO(browser.get(f"/tasks/{task}/workbook.xlsx").getvalue()))
    assert book.sheetnames == ["results", "judgments"]


@pytest.mark.parametrize("words", ["", " , ", [], 3, [None], "x" * 1001])
def test_an_elicitation_answer_needs_words(site, words):
    task = site.task([{"verb": "lift", "slot": "subject"}], kind="elicitation")
    site.bo.answer(site.bo.claim(task)[0], {"typical": words, "atypical": "a", "implausible": "b"}, status=400)


def test_elicitation_has_no_gold_agreement_or_splits_and_checks_its_slots(site):
    task = site.task(kind="elicitation")
    assert "row 2: the slot" in site.ada.upload(task, [{"verb": "lift", "slot": "left"}])["error"]
    assert site.ada.get(f"tasks/{task}/agreement/")["questions"] == {}
    site.ada.post(f"tasks/{task}/releases/", {}, 400)
    site.ada.request("post", f"tasks/{task}/gold/", {"file": io.BytesIO(b"verb")}, 400, format="multipart")


def test_a_relation_is_one_of_the_projects_predicates_or_none(site):
    task = site.task([SENTENCE], kind="relation")
    assert option_keys(site, task) == {"relation": ["requires", "capable of", "complementary", "none"]}
    (card,) = site.bo.claim(task)
    assert [part for part in card["reading"]["parts"] if part[1]] == [["camping", "concept"], ["Tent", "associate"]]
    site.bo.answer(card, {"relation": "keeps dry"}, status=400)
    site.ada.browser().post(f"/projects/{site.project}/predicates/", {"action": "add", "name": "keeps dry"})
    site.bo.answer(card, {"relation": "keeps dry"})
    assert results(site, task)[0]["relation"] == "keeps dry"
    assert "camping keeps dry tent" in site.ada.browser().get(Item.objects.get().get_absolute_url()).text


def test_a_concept_that_is_not_in_its_text_is_refused_by_row(site):
    job = site.ada.upload(site.task(kind="relation"), [SENTENCE, SENTENCE | {"object": "stove"}])
    assert job["error"] == "items.csv, row 3: the text does not contain “stove”."


@pytest.mark.parametrize(
    ("text", "subject", "thing", "marked"),
    [
        ("Start the art class", "art", "class", "Start the [art] [class]"),
        ("跑步鞋适合跑步", "跑步", "跑步鞋", "[跑步鞋]适合[跑步]"),
        ("A cat saw a <e1>cat</e1> and <e2>mice</e2>.", "cat", "mouse", "A cat saw a [cat] and [mice]."),
    ],
)
def test_the_right_mentions_are_highlighted(text, subject, thing, marked):
    parts = RELATION.read({"text": text, "subject": subject, "object": thing}, PLAIN)["parts"]
    assert "".join(f"[{words}]" if role else words for words, role in parts) == marked


@given(*(st.text("ab (雨.*", min_size=1, max_size=size) for size in (20, 2, 2)))
def test_highlighting_never_changes_the_text(text, subject, thing):
    item = {"text": text, "subject": subject, "object": thing}
    try:
        RELATION.check_item(item)
    except Refusal:
        return
    assert "".join(words for words, _ in RELATION.read(item, PLAIN)["parts"]) == text


def candidates(subjects, objects):
    """An object's number is its true salience, and the upper half is labelled salient."""
    return [
        {"subject": f"s{subject}", "predicate": "requires", "object": f"o{n}", "salience": int(n >= objects / 2)}
        for subject in range(subjects)
        for n in range(objects)
    ]


def by_number(item):
    places = sorted((field for field in item if field.startswith("object_") and item[field]), key=item.get)
    return {"most": places[-1], "least": places[0]}


def test_sets_from_the_projects_triples_give_calibrated_reliable_scores(site):
    rows = candidates(6, 6)
    site.task(
        [row | {"salience": ""} if row["subject"] == "s5" else row for row in rows] + [rows[0] | {"subject": "alone"}]
    )
    task = site.task(kind="ranking", overlap=2)
    assert site.ada.finish(site.ada.post(f"tasks/{task}/sets/", status=202))["result"]["too_few"] == 1
    site.bo.work(task, by_number)
    site.cy.work(task, by_number)

    unlabelled = [row for row in results(site, task) if row["subject"] == "s5"]
    assert len(unlabelled) == 6
    assert [(unlabelled[end]["object"], unlabelled[end]["salient"]) for end in (0, -1)] == [("o5", "1"), ("o0", "0")]
    page = site.ada.browser().get(f"/tasks/{task}/results/")
    assert page.context["rankings"].reliability["split_half"] == pytest.approx(1)
    assert page.context["rankings"].calibration["auc"] > 0.9
    assert site.ada.get(f"tasks/{task}/agreement/")["questions"]["most"]["fleiss_kappa"] == 1


def test_importing_triples_again_makes_sets_only_for_the_new_ones(site):
    task, rows = site.task(candidates(1, 5), kind="ranking"), candidates(1, 6)
    before = set(Item.objects.values_list("pk", flat=True))
    random.Random(0).shuffle(rows)
    assert site.ada.upload(task, rows)["result"]["existing"] == 5
    assert site.ada.upload(task, rows)["result"]["added"] == 0
    added = Item.objects.exclude(pk__in=before)
    assert added
    assert all("o5" in item.content.values() for item in added)


def test_most_and_least_must_differ_and_be_in_the_set(site):
    task = site.task(candidates(1, 3), kind="ranking")
    (card,) = site.bo.claim(task)
    site.bo.answer(card, {"most": "object_1", "least": "object_1"}, status=400)
    site.bo.answer(card, {"most": "object_1", "least": "object_4"}, status=400)
    site.bo.answer(card, {"most": "object_1", "least": "object_3"})


def test_a_ranking_test_is_graded_and_reported_in_the_objects_own_words(site):
    bank = [
        {"subject": f"s{n}", "predicate": "requires", "object_1": f"o{n % 2 * 9}", "object_2": "o5", "object_3": "o4"}
        for n in range(10)
    ]
    task = site.task(gold=[row | by_number(row) for row in bank], kind="ranking")
    site.bo.work(task, by_number)
    report = site.bo.browser().get(f"/tasks/{task}/report/").text
    assert "10 of 10 right" in report
    assert "<dd>o9" in report


def test_a_flag_reaches_the_lead_once_and_leaves_the_item_open(site):
    task = site.task(triples(1))
    (card,) = site.bo.claim(task)
    for _ in range(2):
        assert site.bo.request("put", f"assignments/{card['id']}/", {"flag": "错别字?"})["assignments"] == [card]
    (flag,) = site.ada.get(f"tasks/{task}/flags/")["results"]
    assert (flag["item"], flag["worker"], flag["comment"]) == ("t0", "Bo", "错别字?")
    browser = site.ada.browser()
    assert "Flags to look at: 1" in browser.get(f"/tasks/{task}/").text
    site.ada.post(f"tasks/{task}/flags/", {"flags": [flag["id"]]})
    assert "Flags to look at" not in browser.get(f"/tasks/{task}/").text


def test_annotators_see_their_own_count_time_and_progress(site):
    task = site.task(triples(10))
    site.cy.work(task, limit=3)
    for seconds in (4, 9000):
        site.bo.answer(site.bo.claim(task)[0], seconds=seconds)
    setup = site.bo.browser().get(f"/tasks/{task}/desk/").context["setup"]
    assert (setup["answered"], setup["total"], setup["seconds"]) == (2, 7, 124)
