"""The questions of a choice task, which the lead writes or a file of judgments brings."""

from collections.abc import Iterable, Sequence

from django.db import transaction

from annotation.demand import lock_items_of
from annotation.frames import RESERVED_COLUMNS
from annotation.kinds import CHOICE, Option, Question
from annotation.kinds.choice import PROMPT
from annotation.models import Label, Task
from annotation.wording import locked, write_version
from projects.access import require_lead
from projects.audit import log_action
from projects.errors import Conflict, Refusal
from projects.models import Membership
from projects.tables.cells import excerpt
from projects.tables.headings import bare
from projects.text import fold

MAX_QUESTIONS = 50
MAX_OPTIONS = 200
MAX_NAME_LENGTH = 100
TAKEN_NAMES = {*map(bare, RESERVED_COLUMNS), "id", "itemid", "text", "explanation", "action"}


def own_question(
    options: Iterable[tuple[str, str]], key: str = "", title: str = "", prompt: str = "", ordinal: bool = False
) -> Question:
    """`options` holds (key, label) pairs, from low to high if they are a scale."""
    name = key or title or CHOICE.target
    # PostgreSQL's JSON paths would take a number for a position.
    is_usable = bare(name) not in TAKEN_NAMES and any(letter.isalpha() for letter in name)
    return Question(
        key=name if is_usable else f"q_{name}",
        title=title or (CHOICE.questions[0].title if name == CHOICE.target else name),
        prompt=prompt or PROMPT,
        options=tuple(Option(option, label, place) for place, (option, label) in enumerate(options)),
        ordinal=ordinal,
        scored=False,
    )


def check_questions(questions: Sequence[Question], *, fewest_options: int = 2) -> None:
    if not 0 < len(questions) <= MAX_QUESTIONS:
        raise Refusal("A task has from 1 to {limit} questions.", limit=MAX_QUESTIONS)
    if len({bare(question.key) for question in questions}) < len(questions):
        raise Refusal("Two questions have the same name.")
    for question in questions:
        name, options = excerpt(question.title), question.options
        if not fewest_options <= len(options) <= MAX_OPTIONS:
            raise Refusal(
                "The question “{question}” needs from 2 to {limit} options, and has {count}.",
                question=name,
                limit=MAX_OPTIONS,
                count=len(options),
            )
        for names in ([option.key for option in options], [option.label for option in options]):
            if len(set(map(fold, names))) < len(names):
                raise Refusal("The question “{question}” has the same option twice.", question=name)
            if len(longest := max([question.title, *names], key=len)) > MAX_NAME_LENGTH:
                raise Refusal(
                    "“{name}” is longer than {limit} characters.", name=excerpt(longest), limit=MAX_NAME_LENGTH
                )


def is_unused(task: Task) -> bool:
    """Whether it is a choice task of which nothing refers to a question or an option yet."""
    referring = (task.assignments.all(), task.items.filter(gold__isnull=False), Label.objects.filter(item__task=task))
    return task.kind == CHOICE.key and not any(rows.exists() for rows in referring)


@transaction.atomic
def set_questions(lead: Membership, task: Task, questions: Sequence[Question], version: int) -> None:
    """`version` is that of the instructions which the lead was looking at."""
    require_lead(lead)
    lock_items_of(task)
    if task.kind != CHOICE.key:
        raise Refusal("Only a choice task takes questions of your own.")
    if version != task.instructions_version:
        raise Conflict("The questions have changed meanwhile. Reload the page.")
    check_questions(questions)
    if not is_unused(task):
        _check_nothing_lost(task, questions)
    if replace_questions(task, questions):
        log_action(lead, "Changed the questions of {task}", task=task.name)


def replace_questions(task: Task, questions: Sequence[Question]) -> bool:
    """Under `lock_items_of`. Returns whether anything differs."""
    current, keys = locked(task), [question.key for question in questions]
    if not write_version(current, current.instructions, questions):
        return False
    graded = [key for key in task.graded_questions if key in keys] or [CHOICE.asking(questions).target]
    Task.objects.filter(pk=task.pk).update(graded_questions=graded)
    task.refresh_from_db()
    return True


def _check_nothing_lost(task: Task, questions: Sequence[Question]) -> None:
    if [question.key for question in questions] != [question.key for question in task.questions]:
        raise Refusal("This task is in use, so no question can be added or removed. Make a new task for that.")
    for before, after in zip(task.questions, questions, strict=True):
        if lost := [option.label for option in before.options if option.key not in after.option_keys]:
            raise Refusal(
                "This task is in use, so the option “{option}” must stay. You can reword it in the settings.",
                option=lost[0],
            )
