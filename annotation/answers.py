import re
from collections.abc import Mapping
from typing import Any

from annotation.kinds import Kind, Question
from projects.errors import Refusal
from projects.text import fold

MAX_TYPED_LENGTH = 1000
SEPARATORS = re.compile(r"[,;，；、\x00-\x1f\ud800-\udfff]")


def checked_answers(kind: Kind, content: Mapping[str, str], answers: Mapping[str, Any]) -> dict[str, Any]:
    """One valid answer to each question, and nothing else."""
    if unknown := answers.keys() - {question.key for question in kind.questions}:
        raise Refusal("This task has no question {question!r:.60}.", question=min(unknown))
    checked = {}
    for question in kind.questions:
        if question.key not in answers:
            raise Refusal("The question “{question}” has no answer.", question=question.key)
        checked[question.key] = (_option if question.options else _words)(question, answers[question.key])
    kind.check_answers(content, checked)
    return checked


def _option(question: Question, answer: Any) -> Any:
    if answer not in question.option_keys:
        raise Refusal(
            "The question “{question}” has no option {option!r:.60}. Its options are {options}.",
            question=question.key,
            option=answer,
            options=", ".join(question.option_keys),
        )
    return answer


def _words(question: Question, answer: Any) -> Any:
    """A list of words, or one text with commas, gives the distinct words as they were typed."""
    typed = answer if isinstance(answer, list) else [answer]
    text = ",".join(typed) if all(isinstance(each, str) for each in typed) else ""
    words: dict[str, str] = {}
    for word in SEPARATORS.split(text[: MAX_TYPED_LENGTH + 1]):
        if word.strip():
            words.setdefault(fold(word), word.strip())
    if not words or len(text) > MAX_TYPED_LENGTH:
        raise Refusal(
            "The question “{question}” needs one or more words, of at most {limit} characters in all.",
            question=question.key,
            limit=MAX_TYPED_LENGTH,
        )
    return list(words.values())
