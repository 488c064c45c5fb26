"""Mined sentences with two mentions, and asking annotators about them."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from django.db import transaction

from annotation.identity import item_key
from annotation.kinds import RELATION
from annotation.models import Item, Task
from candidates.matching import Matcher, Mention
from candidates.mining.pairs import concepts_of
from candidates.mining.type_pairs import TypePair, chosen_type_pairs
from candidates.models import Pair, TextBlock
from candidates.steps import add_rows, keys_of, lock_candidates_of, task_of, task_to_feed
from projects.access import require_lead
from projects.audit import log_action
from projects.errors import Refusal, gettext_noop
from projects.jobs.running import RunningJob
from projects.models import Membership
from projects.tables.streaming import batched
from projects.text import fold

MARKER = re.compile(r"</?e[12]>", re.IGNORECASE)
PAIRS_AT_ONCE = 20_000
PAIRS_TO_SEND = 500


@dataclass(frozen=True)
class MinedSentence:
    text: str
    subject: Mention
    object: Mention
    file: str
    row: int
    cooccurrences: int
    """In how many sentences the two concepts stand together."""

    @property
    def marked(self) -> str:
        """The text with `<e1>` around the subject and `<e2>` around the object, as a relation item has it."""
        pieces, done = [], 0
        for mention, marker in sorted([(self.subject, "e1"), (self.object, "e2")]):
            before, within = self.text[done : mention.start], self.text[mention.start : mention.end]
            pieces.append(f"{MARKER.sub(' ', before)}<{marker}>{MARKER.sub(' ', within)}</{marker}>")
            done = mention.end
        return "".join(pieces) + MARKER.sub(" ", self.text[done:])

    @property
    def content(self) -> dict[str, str]:
        return {"text": self.marked, "subject": self.subject.concept, "object": self.object.concept}

    @property
    def origin(self) -> dict[str, Any]:
        return {"source": "text", "file": self.file, "row": self.row, "cooccurrences": self.cooccurrences}


def without_markers(text: str) -> str:
    return MARKER.sub("", text)


def sentences_at(addresses: Iterable[int]) -> dict[int, tuple[str, str, int]]:
    """The text, file name and row of each. One whose file has just been removed is missing."""
    places: dict[int, list[int]] = {}
    for address in addresses:
        places.setdefault(address // TextBlock.SIZE, []).append(address)
    found = {}
    for block in TextBlock.objects.filter(pk__any=list(places)).select_related("file").iterator(50):
        sentences = block.sentences
        for address in places[block.pk]:
            place = address % TextBlock.SIZE
            found[address] = sentences[place], block.file.name, block.rows[place]
    return found


def unasked_sentences(
    project_id: int, type_pairs: Collection[TypePair] | None = None, *, of_new_pairs: bool = False
) -> Iterator[MinedSentence]:
    """The kept sentences that are in no relation task, those of the most frequent pairs first. Take as many as needed.

    A type pair is the subject's type and the object's; by default, those that the lead chose last.
    With `of_new_pairs`, there is one sentence for each subject and object that nobody has been asked about.
    """
    wanted = set(chosen_type_pairs(project_id) if type_pairs is None else type_pairs)
    asked = Item.objects.filter(task__project=project_id, task__kind=RELATION.key)
    asked_keys = keys_of(asked)
    contents = asked.values_list("content", flat=True) if of_new_pairs else []
    asked_pairs = {(fold(content["subject"]), fold(content["object"])) for content in contents}
    matcher = Matcher(name for name, _ in concepts_of(project_id))
    types = {each for pair in wanted for each in pair}
    pairs = Pair.objects.filter(project=project_id, first_type__in=types, second_type__in=types).order_by("pk")
    kept = 1 if of_new_pairs else None
    for batch in batched(pairs.iterator(), PAIRS_AT_ONCE):
        texts = sentences_at(address for pair in batch for address in pair.addresses[:kept])
        for pair in batch:
            for text, file, row in (texts[address] for address in pair.addresses[:kept] if address in texts):
                for subject, other in _readings(pair, matcher.find(text), wanted):
                    sentence = MinedSentence(text, subject, other, file, row, pair.count)
                    concepts = fold(subject.concept), fold(other.concept)
                    # Either order of two concepts of one type is the same question about their pair.
                    is_asked = concepts in asked_pairs or (
                        pair.first_type == pair.second_type and concepts[::-1] in asked_pairs
                    )
                    if not is_asked and item_key(sentence.content.values()) not in asked_keys:
                        yield sentence


def _readings(pair: Pair, mentions: list[Mention], wanted: set[TypePair]) -> list[tuple[Mention, Mention]]:
    """The two mentions that stand nearest to each other, as subject and object in each order that is wanted."""
    firsts, seconds = ([each for each in mentions if each.concept == name] for name in (pair.first, pair.second))
    couples = [(one, other) for one in firsts for other in seconds]
    if not couples:
        return []
    first, second = min(couples, key=lambda couple: abs(couple[0].start - couple[1].start))
    if pair.first_type == pair.second_type:
        orders = {(pair.first_type, pair.second_type): (min(first, second), max(first, second))}
    else:
        orders = {
            (pair.first_type, pair.second_type): (first, second),
            (pair.second_type, pair.first_type): (second, first),
        }
    return [reading for types, reading in orders.items() if types in wanted]


@transaction.atomic
def send_sentences(
    lead: Membership, near: Task, sentences: Sequence[MinedSentence], origin: Mapping[str, Any] | None = None
) -> tuple[Task, list[int], int]:
    """Returns the relation task (`near`, or the project's, made if need be), each sentence's item id, and how many
    are new. `origin` is added to each item's provenance.
    """
    require_lead(lead)
    lock_candidates_of(lead.project_id)
    task = task_to_feed(lead, near, RELATION)
    rows = [{**each.content, "provenance": {**each.origin, **(origin or {})}} for each in sentences]
    ids, added = add_rows(task, rows)
    log_action(lead, "Sent {added} mined sentences to {task}", added=added, task=task.name)
    return task, ids, added


def run_sending(running: RunningJob) -> None:
    project_id, params = running.job.project_id, running.params
    running.progress(gettext_noop("Choosing sentences"), 0.1)
    with running.completing() as result:
        lock_candidates_of(project_id)
        if not Pair.objects.filter(project=project_id).exists():
            raise Refusal("There are no pairs yet. Add concepts, and text in which two of them share a sentence.")
        type_pairs = chosen_type_pairs(project_id, params.get("types"))
        sentences = list(islice(unasked_sentences(project_id, type_pairs, of_new_pairs=True), params["count"]))
        running.progress(gettext_noop("Adding items"), 0.7)
        task, _, added = send_sentences(running.lead, task_of(running), sentences)
        result.update(added=added, task=task.pk, types=type_pairs, is_exhausted=added < params["count"])


def examples_of(pairs: Sequence[Pair]) -> list[list[str]]:
    """The kept sentences of each pair."""
    texts = sentences_at(address for pair in pairs for address in pair.addresses)
    return [[texts[address][0] for address in pair.addresses if address in texts] for pair in pairs]
