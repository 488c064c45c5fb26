import re

import click

from bsee.cli import main
from bsee.home import ROOT
from tests.web.test_access import routes


def test_the_index_names_every_route_and_command():
    index = re.sub(r"\{\w+\}", "{}", (ROOT / "docs/api.md").read_text())
    named = {code.split()[-1] for code in re.findall(r"`([^`\n]+)`", index)}
    named |= {parent + name for name in named for parent in ("tasks/{}/", "jobs/{}/")}
    served = {
        re.sub(r"<.*?>", "{}", route.removeprefix("api/v1/")) for _, route in routes() if route.startswith("api/")
    }
    assert served - named == {"schema/", "docs/"}
    assert [name for name in main.list_commands(click.Context(main)) if f"`bsee {name}`" not in index] == []
