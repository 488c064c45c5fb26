"""The words that people wrote in an elicitation task. Striking one hides it from the results and erases nothing."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from django.db import transaction

from annotation.models import Item, Judgment, StruckWord, Task
from projects.access import require_lead
from projects.audit import log_action
from projects.models import Membership
from projects.text import fold


@dataclass
class Entry:
    word: str
    is_struck: bool
    writers: Counter[str] = field(default_factory=Counter)
    """How many people wrote it, by question."""


def entries_of(task: Task, items: Iterable[Item]) -> dict[int, list[Entry]]:
    """By item, the most written first. Spellings that fold to one word are one entry."""
    ids = [item.pk for item in items]
    struck = set(StruckWord.objects.filter(item__pk__any=ids).values_list("item", "folded_word"))
    found: dict[int, dict[str, Entry]] = defaultdict(dict)
    judgments = Judgment.objects.counted(task).filter(assignment__item__pk__any=ids).order_by("assignment")
    for item, answers in judgments.values_list("assignment__item", "answers"):
        for question, words in answers.items():
            for word in words:
                entry = found[item].setdefault(fold(word), Entry(word, (item, fold(word)) in struck))
                entry.writers[question] += 1
    return {item: sorted(found[item].values(), key=lambda entry: -entry.writers.total()) for item in ids}


@transaction.atomic
def strike(lead: Membership, item: Item, word: str, *, struck: bool) -> None:
    require_lead(lead)
    item.struck_words.filter(folded_word=fold(word)).delete()
    if struck:
        item.struck_words.create(folded_word=fold(word))
        log_action(lead, "Struck “{word}” for {verb}", word=word, verb=item.content["verb"])
    else:
        log_action(lead, "Restored “{word}” for {verb}", word=word, verb=item.content["verb"])
