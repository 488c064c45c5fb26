import subprocess
import sys

import pytest
from click.testing import CliRunner

from bsee import commands
from bsee.cli import main
from bsee.home import ROOT
from tests.server import bsee


@pytest.fixture
def run_command(monkeypatch, tmp_path, request):
    """Run one statement as a subcommand that has been dropped into the commands' folder."""
    name = request.node.name

    def run(statement):
        source = f"import click\nfrom projects.errors import Refusal\n@click.command()\ndef command(): {statement}"
        (tmp_path / f"{name}.py").write_text(source)
        monkeypatch.setattr(commands, "__path__", [str(tmp_path)])
        return CliRunner().invoke(main, [name])

    return run


def test_a_refusal_exits_2_with_its_message_on_standard_error(run_command):
    result = run_command("raise Refusal('Row {row} is broken.', row=3)")
    assert (result.exit_code, result.stdout, result.stderr) == (2, "", "Error: Row 3 is broken.\n")


def test_a_path_that_cannot_be_written_exits_2_and_is_named(run_command, tmp_path):
    result = run_command(f"open('{tmp_path}/missing/out.csv', 'w')")
    assert (result.exit_code, result.stderr) == (2, f"Error: {tmp_path}/missing/out.csv: No such file or directory\n")


def test_a_bug_is_not_passed_off_as_bad_input(run_command):
    assert isinstance(run_command("1 / 0").exception, ZeroDivisionError)


def test_an_unknown_command_exits_2():
    result = CliRunner().invoke(main, ["sevre"])
    assert result.exit_code == 2
    assert "No such command 'sevre'" in result.stderr


def test_loading_every_command_imports_neither_django_nor_torch():
    script = "import sys; from bsee.cli import main; main(['--help'], standalone_mode=False); print(*sys.modules)"
    output = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True, check=True).stdout
    assert "bsee.commands.serve" in output.split()
    assert not {"django", "torch"} & set(output.split())


def test_commands_work_without_a_server_and_leave_nothing_running(tmp_path):
    token = bsee("token", "ada", home=tmp_path)
    assert (token.returncode, token.stderr, len(token.stdout.split())) == (0, "", 1)
    script = "from projects.models import User; print(User.objects.count())"
    assert bsee("shell", "--no-imports", "-c", script, home=tmp_path).stdout == "1\n"
    assert not (tmp_path / "postgres/data/postmaster.pid").exists()


def test_an_unreachable_database_url_is_explained(tmp_path):
    result = bsee("token", "ada", home=tmp_path, env={"DATABASE_URL": f"postgresql://ada@/bsee?host={tmp_path}"})
    assert result.returncode == 2
    assert "DATABASE_URL cannot be reached" in result.stderr
    assert not (tmp_path / "postgres").exists()
