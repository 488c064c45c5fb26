"""The `bsee` command. Each subcommand is `command` in a module of `bsee.commands`, imported only when it is run."""

import errno
import importlib
import pkgutil
from typing import Any

import click

from bsee import commands
from projects.errors import Refusal


class BadInput(click.ClickException):
    exit_code = 2


class LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        modules = pkgutil.iter_modules(commands.__path__)
        return sorted(module.name for module in modules if not module.name.startswith("_"))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in self.list_commands(ctx):
            command: click.Command = importlib.import_module(f"bsee.commands.{cmd_name}").command
            return command
        from bsee.commands._django import management_command

        return management_command(cmd_name)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except Refusal as refusal:
            raise BadInput(str(refusal)) from refusal
        except OSError as error:
            if error.errno == errno.EPIPE:  # click ends quietly when the reader of a pipe has gone
                raise
            raise BadInput(f"{error.filename}: {error.strerror}" if error.filename else str(error)) from error


@click.group(
    cls=LazyGroup,
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog="Django's management commands (migrate, shell, ...) work too: `bsee help` lists them.",
)
@click.version_option(package_name="bsee")
def main() -> None:
    """Build commonsense datasets: qualify, annotate, agree, release, train."""
