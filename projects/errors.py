"""Errors that a person can act on. No Django here: the file commands raise them too."""

from collections.abc import Callable


def gettext_noop(message: str) -> str:
    """Mark a string for the translation catalogue; whoever shows it translates it."""
    return message


class Refusal(Exception):
    """An operation said no. The message is a `str.format` template, and is its own translation key."""

    def __init__(self, message: str, /, **values: object) -> None:
        super().__init__(message)
        self.message = message
        self.values = values

    def __str__(self) -> str:
        return self.render(str)

    def render(self, translate: Callable[[str], str]) -> str:
        values = {
            name: value.render(translate) if isinstance(value, Refusal) else value
            for name, value in self.values.items()
        }
        return translate(self.message).format(**values)


class Conflict(Refusal):
    """The request was made against a state that has since changed."""


class Forbidden(Refusal):
    """The person may see the object, but not do this to it."""


class TooLarge(Refusal):
    """The request is past a stated limit."""
