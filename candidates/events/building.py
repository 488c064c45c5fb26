"""From the words that annotators wrote to items of the plausibility task."""

from collections import Counter
from itertools import islice
from random import Random

from annotation.entries import entries_of
from annotation.identity import item_key
from annotation.kinds import ELICITATION, PLAUSIBILITY
from annotation.kinds.elicitation import SLOTS
from annotation.models import Task
from candidates.events.joining import Event, Filler, in_turns, join_at_random
from candidates.models import RatedWord
from candidates.steps import add_rows, existing_task, keys_of, lock_candidates_of, task_of, task_to_feed
from datasets.releasing.options import JOINED_EVENTS
from projects.audit import log_action
from projects.errors import Refusal, gettext_noop
from projects.jobs.running import RunningJob
from projects.progress import portion
from projects.text import fold

EVENTS = 4000
MAX_SEED = 2**31 - 1

Fillers = dict[str, list[Filler]]


def elicited_words(task: Task, allowed: set[str] | None = None) -> tuple[Fillers, Fillers]:
    """The subjects and the objects of each verb, without struck words. `allowed` holds folded words."""
    items = list(task.items.work().order_by("pk"))
    entries, spellings = entries_of(task, items), dict[str, str]()
    found: dict[str, dict[str, dict[str, Filler]]] = {"subject": {}, "object": {}}
    for item in items:
        verb = spellings.setdefault(fold(item.content["verb"]), item.content["verb"])
        for entry in entries[item.pk]:
            if not entry.is_struck and (allowed is None or fold(entry.word) in allowed):
                fillers = found[SLOTS[fold(item.content["slot"])]].setdefault(verb, {})
                fillers.setdefault(fold(entry.word), Filler(entry.word, _taken_for(entry.writers)))
    subjects, objects = ({verb: list(words.values()) for verb, words in slot.items()} for slot in found.values())
    return subjects, objects


def _taken_for(writers: Counter[str]) -> str:
    if 2 * writers["implausible"] > writers.total():
        return "implausible"
    return "typical" if writers["typical"] >= writers["atypical"] else "atypical"


def _fields(event: Event) -> dict[str, str]:
    return {"subject": event.subject.word, "predicate": event.verb, "object": event.object.word}


def run_events(running: RunningJob) -> None:
    lead, near, params = running.lead, task_of(running), running.params
    running.progress(gettext_noop("Reading the answers"), 0.1)
    nouns = RatedWord.objects.filter(project=near.project_id, part=RatedWord.Part.NOUN, is_chosen=True)
    allowed = {fold(noun.word) for noun in nouns} if params["only_vocabulary"] else None
    elicitation = existing_task(near, ELICITATION)
    subjects, objects = elicited_words(elicitation, allowed) if elicitation else ({}, {})
    if not subjects.keys() & objects.keys():
        if allowed is not None:
            raise Refusal("No verb has both a subject and an object from the vocabulary yet.")
        raise Refusal("No verb has both a subject and an object yet. Annotators write them in the elicitation task.")
    with running.completing() as result:
        lock_candidates_of(near.project_id)
        task = task_to_feed(lead, near, PLAUSIBILITY)
        known = keys_of(task.items.all())
        new = [
            filter(lambda event: item_key(_fields(event).values()) not in known, events)
            for events in join_at_random(subjects, objects, params["seed"])
        ]
        events = list(islice(in_turns(new), params["count"]))
        # Drawn in turns, they would reach annotators as plausible, implausible, plausible…
        Random(params["seed"]).shuffle(events)
        rows = [{**_fields(event), "provenance": _origin(event, params["seed"])} for event in events]
        _, added = add_rows(task, rows, portion(running.progress, 0.4, 1))
        possible = sum(event.subject.is_possible and event.object.is_possible for event in events)
        result.update(added=added, task=task.pk, of_possible_words=possible, is_exhausted=added < params["count"])
        log_action(lead, "Joined {added} events for {task}", added=added, task=task.name)


def _origin(event: Event, seed: int) -> dict[str, str | int]:
    return {
        "source": JOINED_EVENTS,
        "subject_written_as": event.subject.written_as,
        "object_written_as": event.object.written_as,
        "seed": seed,
    }
