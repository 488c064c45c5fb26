"""Choosing concrete verbs and nouns, and sending them to their tasks."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from annotation.importing import discard_upload, local_copy
from annotation.items import copy_items
from annotation.kinds import ELICITATION, LANDMARKS
from candidates.events.ratings import read_ratings
from candidates.models import RatedWord
from candidates.steps import add_rows, existing_task, lock_candidates_of, task_of, task_to_feed
from projects.audit import log_action
from projects.database import copy_rows, refresh_statistics
from projects.errors import Refusal, gettext_noop
from projects.jobs.running import RunningJob
from projects.text import fold

# The paper's sizes. Its threshold of 4.95 leaves four words whose usual part of speech is the verb.
THRESHOLD, VERBS, NOUNS = 4.5, 150, 450
MAX_WORDS = 5000


class Choice(NamedTuple):
    offered: list[RatedWord]
    words: list[RatedWord]
    """Those offered that the lead did not leave out. Nothing unseen moves up in their place."""
    reaching_threshold: int


def run_ratings(running: RunningJob) -> None:
    """A new table replaces the last. Words that were chosen stay chosen."""
    project_id, name = running.job.project_id, running.params["file"]
    running.progress(gettext_noop("Reading the file"), 0.1)
    with local_copy(running.job) as path:
        ratings, others = read_ratings(path, name)
    with running.completing() as result:
        lock_candidates_of(project_id)
        words = RatedWord.objects.filter(project=project_id)
        words.filter(is_chosen=False).delete()
        chosen = {(fold(word), part) for word, part in words.values_list("word", "part")}
        rows = ((project_id, *each, name) for each in ratings if (fold(each.word), each.part) not in chosen)
        copy_rows(RatedWord, ["project_id", "word", "part", "concreteness", "file"], rows)
        refresh_statistics(RatedWord)
        verbs = sum(each.part == RatedWord.Part.VERB for each in ratings)
        result.update(verbs=verbs, nouns=len(ratings) - verbs, others=others)
        log_action(running.lead, "Imported the concreteness table {file}", file=name)
        discard_upload(running.job)


def choose_vocabulary(
    project_id: int, *, threshold: float, verbs: int, nouns: int, without: Iterable[str] = ()
) -> tuple[Choice, Choice]:
    """The most concrete verbs, and the most concrete nouns."""
    left_out = set(map(fold, without))

    def choose(part: str, count: int) -> Choice:
        words = RatedWord.objects.filter(project=project_id, part=part, concreteness__gte=threshold)
        top = list(words.order_by("-concreteness", "pk")[:count])
        return Choice(top, [each for each in top if fold(each.word) not in left_out], words.count())

    return choose(RatedWord.Part.VERB, verbs), choose(RatedWord.Part.NOUN, nouns)


def run_vocabulary(running: RunningJob) -> None:
    lead, near = running.lead, task_of(running)
    options = {name: value for name, value in running.params.items() if name != "task"}
    running.progress(gettext_noop("Adding items"), 0.2)
    with running.completing() as result:
        lock_candidates_of(near.project_id)
        verbs, nouns = (choice.words for choice in choose_vocabulary(near.project_id, **options))
        if not verbs:
            raise Refusal(
                "No verb with a concreteness of {threshold} or more is left. Import a table, or lower the threshold.",
                threshold=options["threshold"],
            )
        RatedWord.objects.filter(pk__any=[each.pk for each in verbs + nouns]).update(is_chosen=True)
        task = task_to_feed(lead, near, ELICITATION)
        gaps = [
            {"verb": verb.word, "slot": slot, "provenance": _origin(verb)}
            for verb in verbs
            for slot in ("subject", "object")
        ]
        _, added = add_rows(task, gaps)
        result.update(added=added, existing=len(gaps) - added, task=task.pk, verbs=len(verbs), nouns=len(nouns))
        if landmarks := existing_task(near, LANDMARKS):
            rows = [{"noun": noun.word, "provenance": _origin(noun)} for noun in nouns]
            _, result["nouns_added"] = add_rows(landmarks, rows)
            for extension in landmarks.extensions.order_by("pk"):
                copy_items(landmarks, extension)
        log_action(lead, "Chose a vocabulary of {verbs} verbs and {nouns} nouns", verbs=len(verbs), nouns=len(nouns))


def _origin(word: RatedWord) -> dict[str, Any]:
    return {"source": "concreteness table", "file": word.file, "concreteness": word.concreteness}
