import shutil
from pathlib import Path
from typing import Any

import click

from bsee.commands._output import json_bytes, json_option
from projects.errors import Refusal

MARKS = {"ok": "ok", "warning": "warning", "blocked": "BLOCKED"}


@click.command("release")
@click.argument("task_id", metavar="TASK", type=click.IntRange(1, 2**63 - 1))
@click.option("--split", type=click.Choice(["concept", "random"]), default="concept", show_default=True)
@click.option("--ratios", type=float, nargs=3, metavar="TRAIN DEV TEST", help="70 15 15 by default.")
@click.option("--seed", type=int)
@click.option("--afresh", is_flag=True, help="Forget the split that each concept was given.")
@click.option("--min-agreement", type=int, metavar="K", help="Keep a voted label only if K votes agree with it.")
@click.option("--balance/--no-balance", default=None, help="As many of one label as of the other, in each split.")
@click.option("--format", "formats", type=click.Choice(["csv", "parquet"]), multiple=True, help="Besides JSON Lines.")
@click.option("--judgments/--no-judgments", default=True, help="Include the raw judgments, under pseudonyms.")
@click.option("--licence", "--license", help="Such as CC-BY-4.0.")
@click.option("--author", "authors", multiple=True, help="Once for each.")
@click.option("--homepage", metavar="URL", help="Where the dataset will be published.")
@click.option("--version", metavar="X.Y.Z", help="In place of the suggested one.")
@click.option("--lead", "lead_name", metavar="NAME", help="Who the audit log names; by default the first lead.")
@click.option("--check", is_flag=True, help="Show the checklist and the suggested version, and build nothing.")
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), help="Also copy the zip to this file.")
@json_option
def command(task_id: int, lead_name: str | None, check: bool, out: Path | None, as_json: bool, **given: Any) -> None:
    """Build the next release of a task on the site. TASK is the number in the task's address.

    Licence, authors and homepage are those of the latest release, unless they are given.
    """
    from bsee.embedded import site

    if check and out:
        raise click.UsageError("--check builds nothing, so there is nothing for --out.")
    if out and not out.parent.is_dir():
        raise Refusal("The folder {folder} does not exist.", folder=out.parent)
    with site.opened():
        from datasets.releases import build_release, check_release, latest_release, summary_of

        lead, task = _led_task(task_id, lead_name)
        options = _valid({name: value for name, value in given.items() if value not in (None, ())})
        if check:
            summary = check_release(lead, task, **options)
        else:
            before = latest_release(task)
            release = build_release(lead, task, options.pop("split"), **options)
            summary = summary_of(release) | {"unchanged": release == before}
            if out:
                with release.archive.open("rb") as stored, out.open("wb") as copy:
                    shutil.copyfileobj(stored, copy)
    click.echo(json_bytes(summary) if as_json else _report(summary, check))


def _led_task(task_id: int, lead_name: str | None) -> tuple[Any, Any]:
    from annotation.models import Task
    from projects.text import fold

    task = Task.objects.filter(pk=task_id).first()
    if task is None:
        raise Refusal("There is no task {number}.", number=task_id)
    leads = task.project.members.leads().order_by("pk")
    lead = (leads.filter(folded_name=fold(lead_name)) if lead_name else leads).first()
    if lead is None:
        raise Refusal("{name} is not a lead of this task's project.", name=lead_name)
    return lead, task


def _valid(given: dict[str, Any]) -> dict[str, Any]:
    """The limits are the API's."""
    from datasets.api.releases import NewReleaseSerializer

    serializer = NewReleaseSerializer(data=given)
    if not serializer.is_valid():
        name, causes = next(iter(serializer.errors.items()))
        cause = next(iter(causes.values()))[0] if isinstance(causes, dict) else causes[0]
        raise Refusal("{option}: {cause}", option=name.replace("_", "-"), cause=cause)
    return dict(serializer.validated_data)


def _report(summary: dict[str, Any], check: bool) -> str:
    lines = [f"{MARKS[each['state']]:<9}{each['title']}: {each['count']:,}" for each in summary["checklist"]]
    lines.append(", ".join(f"{name} {size:,}" for name, size in summary["sizes"].items()))
    lines += [f"left out, {reason}: {count:,}" for reason, count in summary["left_out"].items() if count]
    if summary["unchanged"]:
        return "\n".join([*lines, f"Nothing has changed since version {summary['version']}."])
    if changes := summary["changes"]:
        counts = ", ".join(f"{count:,} {change}" for change, count in changes["counts"].items())
        lines.append(f"Since {changes['since']}: {counts}; a {changes['level']} change.")
    if check:
        return "\n".join([*lines, f"Suggested version: {summary['version']}."])
    return "\n".join([*lines, f"Released version {summary['version']}, SHA-256 {summary['sha256']}."])
