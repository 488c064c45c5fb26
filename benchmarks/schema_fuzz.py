"""Runs Schemathesis against the API of a filled site of its own, as a lead, and fails on any server error.

Install Schemathesis in an environment of its own, and give the path of its `st` program. No job runs meanwhile.
"""

import json
import os
import subprocess
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

import click

from benchmarks.harness import finish, forget_other_sites, limit_time
from tests.server import Server

FILL = "from benchmarks.schema_fuzz import fill; fill()"
# The routes that are left out do the same whatever the kind of task.
FOR_EVERY_KIND = r"^/api/v1/(assignments/|tasks/\{task_id\}/(?!mining|knowledge|study|work|imports|gold|rounds/s))"


def fill() -> None:
    """Runs in the site's own shell. Prints the lead's token and, for each kind of task, the ids for the paths."""
    from django.test.utils import setup_test_environment

    from projects.accounts import lead_token
    from tests.fixtures import Person, Site, triples
    from tests.web.filled_site import HOSTILE, hostile_project, other_kinds

    setup_test_environment()
    ada = Person(lead_token("Ada"))
    site = Site(ada, ada, ada, ada, project=0)
    common = {name: pk for name, pk in hostile_project(site).items() if isinstance(pk, int)}
    ada.upload(common["task_id"], triples(6, start=3, predicate=HOSTILE))
    kinds = {"salience": common} | other_kinds(site)
    for ids in kinds.values():
        ids |= {"assignment_id": ada.claim(ids["task_id"])[0]["id"], "member_id": site.cy.id}
    print(json.dumps({"token": ada.token, "kinds": {kind: common | ids for kind, ids in kinds.items()}}))


def fuzz(program: Path, server: Server, token: str, ids: dict[str, int], options: list[str]) -> Counter[int]:
    """How often each status was answered."""
    folder = server.home.parent
    config, report = folder / "schemathesis.toml", folder / "requests.har"
    config.write_text("[parameters]\n" + "".join(f'"path.{name}" = {pk}\n' for name, pk in ids.items()))
    command = [str(program), "--config-file", str(config), "run", f"{server.url}/api/v1/schema/?format=json"]
    command += ["--header", f"Authorization: Token {token}", "--checks", "not_a_server_error", "--max-redirects", "0"]
    command += ["--continue-on-failure", "--no-shrink", "--suppress-health-check", "all", "--warnings", "off"]
    command += ["--report", "har", "--report-har-path", str(report), *options]
    report.unlink(missing_ok=True)
    run = subprocess.run(command, cwd=folder, env=os.environ | {"no_proxy": "*"}, capture_output=True, text=True)
    if run.returncode:
        click.echo(run.stdout + run.stderr, err=True)
    return Counter(entry["response"]["status"] for entry in json.loads(report.read_text())["log"]["entries"])


@click.command(help=__doc__)
@click.argument("program", type=click.Path(exists=True, dir_okay=False, resolve_path=True, path_type=Path))
@click.option("--examples", default=20, show_default=True, help="For each route; a fifth of that for other kinds.")
@click.option("--seed", default=0, show_default=True)
@click.option("--time-limit", default=1800, show_default=True)
def main(program: Path, examples: int, seed: int, time_limit: int) -> None:
    forget_other_sites()
    limit_time(time_limit)
    statuses: dict[str, Counter[int]] = {}
    with (
        tempfile.TemporaryDirectory(prefix="bsee-benchmark-") as folder,
        Server(Path(folder, "home"), {"HF_HUB_OFFLINE": "1"}, arguments=["--web-only", "--workers", "1"]) as server,
    ):
        site: dict[str, Any] = json.loads(server.command("shell", "--no-imports", "--command", FILL))
        for kind, ids in reversed(site["kinds"].items()):
            # Salience comes last, because its routes include those that remove Cy and the uploads.
            options = ["--phases", "coverage,fuzzing", "--max-examples", str(examples)]
            if kind != "salience":
                options = ["--phases", "fuzzing", "--max-examples", str(max(1, examples // 5)), "--mode", "positive"]
                options += ["--include-path-regex", FOR_EVERY_KIND]
            statuses[kind] = fuzz(program, server, site["token"], ids, [*options, "--seed", str(seed)])
        log = server.log("web")
    total = sum(statuses.values(), Counter[int]())
    if total[500]:
        click.echo(log, err=True)
    finish(
        {"requests": total.total(), "statuses": {kind: dict(sorted(each.items())) for kind, each in statuses.items()}},
        {
            "no server error": all(0 < status < 500 for status in total),
            "most requests reach their object": total[404] < total.total() / 4,
        },
    )


if __name__ == "__main__":
    main()
