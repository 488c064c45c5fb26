from dataclasses import replace

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotation.attributes import add_attribute
from annotation.kinds import KINDS
from annotation.models import Task
from annotation.tallies import tally
from bsee.next_steps import checklist_for
from modeling.models import Experiment, PredictedBins, Run
from projects.models import Job, Membership
from tests.fixtures import triples

WORDS = {"typical": ["dog", "girl"], "atypical": ["robot"], "implausible": ["cloud"]}
BINS = {question.key: question.option_keys[0] for question in KINDS["landmarks"].questions}


def next_step(site):
    """The project page's next step, once its link has been followed."""
    browser = site.ada.browser()
    page = browser.get(f"/projects/{site.project}/")
    step = page.context["checklist"].next
    assert f"Next: {step.title}" in page.text
    assert browser.get(step.url).status_code == 200
    return step.title


def offered(site, task):
    return [step.title for step in site.ada.browser().get(f"/tasks/{task}/").context["checklist"].steps]


def change(site, task, **settings):
    site.ada.request("patch", f"tasks/{task}/", settings)


def record_experiment(task):
    experiment = Experiment.objects.create(task_id=task, job=Job.objects.first())
    Run.objects.create(task_id=task, experiment=experiment, archive="model.zip")


def record_analysis(site, task):
    job = site.ada.post(f"tasks/{task}/error-analyses/")
    Job.objects.filter(pk=job["id"]).update(state=Job.State.DONE, result={})


@pytest.fixture
def linked(site):
    return [site.task(kind=kind) for kind in ("elicitation", "plausibility", "landmarks")]


def test_a_salience_project_is_led_from_its_first_file_to_its_next_version(site):
    task = site.task(overlap=3)
    assert next_step(site) == "Import items"
    site.ada.upload(task, triples(20))
    assert next_step(site) == "Invite more annotators"
    change(site, task, overlap=1)
    assert next_step(site) == "Watch the agreement"
    site.bo.work(task)
    assert next_step(site) == "Make a release"
    site.ada.release(task)
    assert next_step(site) == "Run an experiment"
    record_experiment(task)
    assert next_step(site) == "Add more items"
    site.ada.upload(task, triples(25))
    assert next_step(site) == "Release again as labels come in"


def test_a_plausibility_project_is_led_across_its_three_tasks(site, linked):
    words, events, nouns = linked
    assert next_step(site) == "Choose the vocabulary"
    site.ada.upload(words, [{"verb": verb, "slot": slot} for verb in ("eat", "cut") for slot in ("subject", "object")])
    assert next_step(site) == "Collect subjects and objects"
    site.bo.work(words, WORDS)
    assert next_step(site) == "Join the words into events"
    site.ada.finish(site.ada.post(f"tasks/{events}/events/", {"count": 20}))
    assert next_step(site) == "Watch the agreement"
    site.bo.work(events, lambda item: {"plausible": "no" if "cloud" in item.values() else "yes"})
    assert next_step(site) == "Choose the nouns to bin"
    site.ada.upload(nouns, [{"noun": "dog"}, {"noun": "cloud"}])
    PredictedBins.objects.create(project_id=site.project)
    site.bo.work(nouns, BINS, limit=1)
    assert next_step(site) == "Collect the bins"
    change(site, nouns, is_open=False)
    assert next_step(site) == "Make a release"
    site.ada.release(events, split="random", min_agreement=1)
    assert next_step(site) == "Run an experiment"
    record_experiment(events)
    assert next_step(site) == "Analyse the errors"
    record_analysis(site, events)
    assert next_step(site) == "Add more items"

    lead = Membership.objects.get(project=site.project, user=site.ada.user)
    edibility = add_attribute(lead, Task.objects.get(pk=nouns), replace(KINDS["landmarks"].questions[0], key="edible"))
    assert next_step(site) == f"Collect the bins of “{edibility.name}”"
    site.bo.work(edibility.pk, {"edible": "ROCK"})
    assert next_step(site) == "Analyse the errors"
    record_analysis(site, events)
    assert next_step(site) == "Add more items"


def test_linked_tasks_show_the_same_steps(site, linked):
    assert len({tuple(offered(site, task)) for task in linked}) == 1


def test_a_lead_who_brings_events_is_not_sent_to_the_writers(site, linked):
    site.ada.upload(linked[1], triples(4))
    assert next_step(site) == "Watch the agreement"
    assert "Choose the vocabulary" not in offered(site, linked[1])


def test_the_team_must_be_large_enough_for_every_task_that_has_work(site, linked):
    words, _, nouns = linked
    change(site, nouns, overlap=5)
    site.ada.upload(words, [{"verb": "eat", "slot": "subject"}])
    assert next_step(site) == "Collect subjects and objects"
    site.ada.upload(nouns, [{"noun": "dog"}])
    assert next_step(site) == "Invite more annotators"
    site.ada.request("patch", f"tasks/{nouns}/study/", {"completion_code": "OK"})
    assert next_step(site) == "Collect subjects and objects"


def test_imported_labels_need_no_annotators(site):
    site.task(triples(10, salience=lambda n: n % 2), overlap=5)
    assert next_step(site) == "Make a release"


def test_a_task_that_was_closed_before_any_answer_is_to_be_reopened(site):
    change(site, site.task(triples(2)), is_open=False)
    assert next_step(site) == "Reopen the task"


def test_what_must_come_before_the_judging_is_offered_only_until_then(site):
    task, early = site.task(triples(2)), {"Check the predicates", "Plan the split"}
    assert early <= set(offered(site, task))
    site.bo.work(task, limit=1)
    assert not early & set(offered(site, task))


def test_work_under_way_comes_before_an_empty_task(site):
    site.task()
    choice = site.task([{"text": "a"}], kind="choice")
    assert next_step(site) == "Watch the agreement"
    site.bo.work(choice, {"label": "yes"})
    assert next_step(site) == "Import items"


@pytest.mark.parametrize("kind", KINDS)
def test_every_step_of_every_kind_leads_to_a_page(site, kind):
    browser = site.ada.browser()
    for step in browser.get(f"/tasks/{site.task(kind=kind)}/").context["checklist"].steps:
        assert browser.get(step.url).status_code == 200


def test_a_project_without_tasks_offers_to_add_one(site):
    assert '<details class="card stack" open>' in site.ada.browser().get(f"/projects/{site.project}/").text


def test_the_steps_read_no_items_or_assignments(site, linked):
    site.ada.upload(linked[1], triples(4))
    tallies = {task: tally(task) for task in Task.objects.order_by("pk")}
    with CaptureQueriesContext(connection) as queries:
        checklist_for(list(tallies), tallies)
    large = ("annotation_item", "annotation_assignment", "annotation_label")
    assert [query for query in queries if any(table in query["sql"] for table in large)] == []
