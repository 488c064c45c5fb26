"""What a participant agrees to."""

from django.utils.translation import gettext

from projects.errors import gettext_noop

DEFAULT_CONSENT = gettext_noop(
    "You are invited to answer short questions about everyday knowledge, for research. "
    "There may be a short test first.\n\n"
    "- **What we store:** your participant id, your answers, how long they take, and when you agreed to this text.\n"
    "- **What we publish:** the answers may become part of a public dataset. Your id is never part of it. "
    "We use it only to let you come back and to pay you.\n"
    "- **You can withdraw** at any time, under Account. Answers that you have already given are kept, "
    "under a number. You can ask the researchers to erase your id.\n\n"
    "By going on you confirm that you are at least 18 years old and take part of your own free will."
)


def default_consent() -> str:
    return DEFAULT_CONSENT


def as_shown(stored: str) -> str:
    """Our own text comes in the reader's language, and a lead's as she wrote it."""
    return gettext(stored) if stored == DEFAULT_CONSENT else stored


def as_stored(typed: str) -> str:
    text = typed.replace("\r\n", "\n")
    return DEFAULT_CONSENT if text == gettext(DEFAULT_CONSENT) else text
