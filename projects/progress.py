from collections.abc import Callable

Progress = Callable[[str, float], None]
"""Reports a stage (a `gettext_noop` string) and the share of the whole work that is done, from 0 to 1."""


def silent(stage: str, share: float) -> None:
    """The `Progress` of work that nobody watches."""


def portion(progress: Progress, start: float, end: float) -> Progress:
    """A `Progress` for one step, which fills `start` to `end` of the whole."""
    return lambda stage, share: progress(stage, start + share * (end - start))
