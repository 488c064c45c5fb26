"""Django's management commands as subcommands of `bsee`."""

from contextlib import AbstractContextManager, nullcontext

import click
from django.core import management

from bsee.embedded import site

WITHOUT_DATABASE = {
    "check",
    "collectstatic",
    "compilemessages",
    "diffsettings",
    "findstatic",
    "help",
    "makemessages",
    "spectacular",
    "startapp",
}


def management_command(name: str) -> click.Command | None:
    site.set_up_django()
    if name != "help" and name not in management.get_commands():
        return None

    @click.command(name, add_help_option=False, context_settings={"ignore_unknown_options": True})
    @click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
    def command(arguments: tuple[str, ...]) -> None:
        with _database_for(name):
            management.execute_from_command_line(["bsee", name, *arguments])

    return command


def _database_for(name: str) -> AbstractContextManager[object]:
    if name in WITHOUT_DATABASE:
        return nullcontext()
    # The commands that inspect or change migrations must find the schema as it is.
    return site.opened(migrate="migrat" not in name)
