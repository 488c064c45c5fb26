"""The ways in which a label column may name an option."""

from annotation.kinds import Option, Question
from projects.tables.cells import parse_number
from projects.text import fold

SYNONYMS = {
    "often": ("often true", "经常", "常常", "通常", "经常成立", "經常"),
    "occasionally": ("occasionally true", "sometimes", "偶尔", "有时", "偶尔成立", "偶爾"),
    "rarely": ("rarely true", "seldom", "很少", "极少", "罕见", "很少成立"),
    "yes": ("plausible", "可能", "合理"),
    "no": ("implausible", "不可能", "不合理"),
    "salient": ("显著", "顯著"),
    "not_salient": ("non salient", "nonsalient", "不显著", "非显著", "不顯著"),
}
YES_OR_NO = {1.0: ("true", "yes", "y", "是", "对", "真"), 0.0: ("false", "no", "n", "否", "不是", "错", "假")}


def option_named(question: Question, text: str) -> Option | None:
    """The option with this key, label, synonym or score."""
    if not question.scored:
        # Strictly: `-WATCH` and `WATCH` are different bins, and nothing says whether bins count from 0 or from 1.
        return next((each for each in question.options if fold(text) in (fold(each.key), fold(each.label))), None)
    words = _words(text)
    for option in question.options:
        if words in (_words(option.key), _words(option.label)):
            return option
    number = parse_number(text)
    for option in question.options:
        yes_or_no = YES_OR_NO.get(option.score, ()) if len(question.options) == 2 else ()
        if number == option.score or words in SYNONYMS.get(option.key, ()) or words in yes_or_no:
            return option
    return None


def allowed_values(question: Question) -> str:
    return ", ".join(
        f"{option.key} ({option.score:g})" if question.scored else option.key for option in question.options
    )


def _words(text: str) -> str:
    return " ".join(fold(text).replace("_", " ").replace("-", " ").split())
