"""What is in a release's archive."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

import pandas as pd
from django.conf import settings
from django.urls import reverse

from annotation.kinds import RANKING
from annotation.models import Task
from annotation.phrasing import phrasing_for
from annotation.predicates import phrasings_of
from datasets.archive import checksums
from datasets.models import Release
from datasets.releasing.card import card
from datasets.releasing.citation import Credits
from datasets.releasing.croissant import describe
from datasets.releasing.formats import FORMATS
from datasets.splitting.split import SPLITS

Tables = Mapping[str, pd.DataFrame]


def data_files(task: Task, tables: Tables, formats: Sequence[str]) -> dict[str, bytes]:
    files = {f"{name}.jsonl": FORMATS["jsonl"].write(table) for name, table in tables.items()}
    # In folders of their own, so that a pattern such as `train.*` finds one file.
    for each in sorted(set(formats)):
        files |= {f"{each}/{name}.{each}": FORMATS[each].write(table) for name, table in tables.items()}
    if task.spec.is_phrased:
        edited, names = phrasings_of(task), {name for split in SPLITS for name in tables[split]["predicate"].unique()}
        files["predicates.json"] = _json({name: asdict(phrasing_for(name, edited)) for name in sorted(names)})
    return files


def describing_files(release: Release, tables: Tables, data: Mapping[str, bytes]) -> dict[str, bytes]:
    """The only files that hold the version and the date."""
    credits = _credits(release)
    return {
        "croissant.json": _json(describe(credits, tables, checksums(data))),
        "README.md": card(release, credits, tables).encode(),
    }


def _credits(release: Release) -> Credits:
    task, options = release.task, release.options
    what = "ranked by salience" if task.kind == RANKING.key else f"labelled for {task.kind}"
    description = f"Commonsense triples {what}, built with BSEE Workbench."
    if task.project.is_demo:
        description += " Demo data: model-labelled, with simulated annotators."
    elif release.statistics["judgments"]["simulated"]["judgments"]:
        description += " It holds judgments by simulated annotators."
    return Credits(
        title=" ".join(f"{task.project.name}: {task.name}".split()),
        project=task.project.name,
        description=description,
        authors=options["authors"],
        licence=options["licence"],
        url=options["homepage"] or settings.PUBLIC_URL + reverse("releases", args=[task.pk]),
        version=release.version,
        published=release.created_at.date(),
    )


def _json(value: Any) -> bytes:
    return (json.dumps(value, ensure_ascii=False, indent=2) + "\n").encode()
