from collections import Counter
from itertools import product

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.entries import strike
from annotation.models import Item
from candidates.events.joining import Filler, join_at_random
from projects.models import Membership
from tests.candidates.steps import Steps, result_of
from tests.fixtures import rows_of, run_jobs

RATINGS = """Word,Bigram,Conc.M,Dom_Pos
lift,0,4.6,Verb
swallow,0,4.9,Verb
think,0,2.1,Verb
null,0,4.7,Noun
man,0,4.8,Noun
candy,0,5,Noun
idea,0,1.6,Noun
red,0,4.9,Adjective
"""
WRITTEN = {
    "subject": {"typical": "man, child", "atypical": "dog", "implausible": "desk"},
    "object": {"typical": "candy", "atypical": "coin, Man", "implausible": "house"},
}


@pytest.fixture
def steps(site):
    steps = Steps(site.ada, site.task(kind="plausibility", overlap=5))
    assert result_of(steps.upload("events/ratings", RATINGS, "ratings.csv")) == {"verbs": 3, "nouns": 4, "others": 1}
    return steps


@pytest.fixture
def elicitation(site, steps):
    task = steps.run("events/vocabulary")["task"]
    site.bo.work(task, lambda item: WRITTEN[item["slot"]])
    return task


def events_of(task):
    items = Item.objects.filter(task=task).order_by("pk")
    return [tuple(item.content[field] for field in ("subject", "predicate", "object")) for item in items]


def test_the_vocabulary_is_the_most_concrete_words_of_each_part_of_speech(steps):
    assert steps.get("events/vocabulary/") == {"verbs": ["swallow", "lift"], "nouns": ["candy", "man", "null"]}
    chosen = steps.get("events/vocabulary/?threshold=2&verbs=2&nouns=1&without=Swallow")
    assert chosen == {"verbs": ["lift"], "nouns": ["candy"]}
    assert "lower the threshold" in steps.job("events/vocabulary", threshold=4.95)["error"]


def test_verbs_go_to_elicitation_and_nouns_to_landmarks_once(site, steps):
    landmarks = site.task(kind="landmarks")
    first, again = steps.run("events/vocabulary", verbs=1, nouns=2), steps.run("events/vocabulary")
    assert (first["added"], first["nouns_added"], again["added"], again["nouns_added"]) == (2, 2, 2, 1)
    assert first["task"] == again["task"]
    noun = Item.objects.filter(task=landmarks).order_by("pk")[0]
    assert noun.content == {"noun": "candy"}
    assert noun.provenance == {"source": "concreteness table", "file": "ratings.csv", "concreteness": 5}


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("word,concreteness,pos\nlift,high,verb", "row 2: the concreteness “high”"),
        ("word,concreteness,pos\nred,4,adjective", "no rated verbs or nouns"),
        ("word,concreteness\nlift,4", "no column named pos"),
    ],
)
def test_a_bad_table_is_refused_and_the_last_one_kept(steps, table, cause):
    assert cause in steps.upload("events/ratings", table, "bad.csv")["error"]
    assert steps.get("events/vocabulary/")["verbs"] == ["swallow", "lift"]


def test_events_need_answers_first(steps):
    assert "elicitation task" in steps.job("events")["error"]


def test_joining_again_adds_new_events_until_none_is_left_and_uses_no_struck_word(site, steps, elicitation):
    lead = Membership.objects.get(project=site.project, name="Ada")
    for item in Item.objects.filter(task=elicitation, content__slot="object"):
        strike(lead, item, "COIN", struck=True)
    assert steps.run("events", count=6)["of_possible_words"] == 3
    assert steps.run("events", count=100)["is_exhausted"]
    expected = set(product(["man", "child", "dog", "desk"], ["lift", "swallow"], ["candy", "Man", "house"]))
    assert sorted(events_of(steps.task)) == sorted(expected - {("man", "lift", "Man"), ("man", "swallow", "Man")})


def test_the_seed_decides_the_events(site, steps, elicitation):
    tasks = [site.task(kind="plausibility") for _ in range(3)]
    for task, seed in zip(tasks, (1, 1, 2), strict=True):
        Steps(site.ada, task).run("events", count=8, seed=seed)
    assert events_of(tasks[0]) == events_of(tasks[1]) != events_of(tasks[2])


def test_events_can_be_held_to_the_vocabularys_nouns(steps, elicitation):
    steps.run("events", only_vocabulary=True)
    assert sorted(events_of(steps.task)) == [("man", "lift", "candy"), ("man", "swallow", "candy")]


fillers = st.lists(
    st.builds(Filler, st.sampled_from("abcdef"), st.sampled_from(["typical", "implausible"])), unique=True
)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(fillers, fillers, st.integers(0, 9))
def test_every_event_is_drawn_once_and_on_its_side(subjects, objects, seed):
    likely, unlikely = map(list, join_at_random({"hit": subjects}, {"hit": objects}, seed))
    assert sorted(likely + unlikely) == sorted((s, "hit", o) for s in subjects for o in objects if s.word != o.word)
    assert all(event.subject.is_possible and event.object.is_possible for event in likely)
    assert not any(event.subject.is_possible and event.object.is_possible for event in unlikely)


def test_the_page_previews_without_sending(site):
    browser, path = site.ada.browser(), f"/tasks/{site.task(kind='plausibility')}/events/"
    browser.post(path, {"action": "ratings", "file": SimpleUploadedFile("ratings.csv", RATINGS.encode())})
    run_jobs()
    choice = {"threshold": 2, "verbs": 5, "nouns": 5, "without": ["lift", "swallow"]}
    preview = browser.post(path, {"action": "preview", **choice}).text
    assert 'value="think">' in preview
    assert 'value="lift" checked>' in preview
    run_jobs()
    assert not Item.objects.exists()
    job = browser.post(path, {"action": "vocabulary", **choice})
    run_jobs()
    assert "2 added" in browser.get(job.url).text
    assert browser.get(path).context["stage"]["writing"] == "next"


def test_a_word_list_becomes_a_balanced_plausibility_release(site, steps, elicitation):
    def is_plausible(event):
        return event["subject"] != "desk" and event["object"] != "house"

    def vote(number):
        """The simulated voters split three to two over whatever a dog does."""
        return lambda event: {
            "plausible": "yes" if is_plausible(event) != (number < 2 and event["subject"] == "dog") else "no"
        }

    steps.run("events", count=20)
    for number, voter in enumerate(site.crowd(5)):
        voter.work(steps.task, vote(number))
    _, files = site.ada.release(steps.task, split="random", min_agreement=4, balance=True)
    rows = [row for split in ("train", "dev", "test") for row in rows_of(files, split)]
    labels = Counter(str(row["plausible"]) for row in rows)
    assert labels["0"] == labels["1"] >= 4
    assert all((str(row["plausible"]) == "1") == is_plausible(row) for row in rows)
    assert "dog" in {subject for subject, *_ in events_of(steps.task)} - {row["subject"] for row in rows}
