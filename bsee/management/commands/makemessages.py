from django.core.management.base import CommandParser
from django.core.management.commands import makemessages

# Calls whose message is translated when it is shown, with the place of that argument.
KEYWORDS = {"Refusal": 1, "Conflict": 1, "Forbidden": 1, "TooLarge": 1, "cls": 1, "log_action": 2, "log_event": 2}
NOT_THE_PRODUCT = ("tests", "benchmarks", "docs", "tools", "shared", "dist")


class Command(makemessages.Command):
    help = "Updates the catalogues under locale/ from the source. Run it at the top of the repository."

    xgettext_options = [
        *makemessages.Command.xgettext_options,
        *(f"--keyword={name}:{place}" for name, place in KEYWORDS.items()),
    ]
    # A guessed translation is as good as a missing one to Django, and harder to find.
    msgmerge_options = [*makemessages.Command.msgmerge_options, "--no-fuzzy-matching"]

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.set_defaults(ignore_patterns=list(NOT_THE_PRODUCT), add_location="file", no_obsolete=True, no_wrap=True)
