"""What is in a release's archive."""

import json
import re
from dataclasses import asdict
from typing import Any

import pandas as pd
from django.conf import settings
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import translation

from annotation.kinds import Question
from annotation.phrasing import phrasing_for
from annotation.predicates import phrasings_of
from datasets.archive import checksums
from datasets.croissant import describe
from datasets.models import Release
from datasets.splitting.split import SPLITS
from projects.tables.writing import jsonl_bytes


def release_files(release: Release, items: pd.DataFrame, agreement: dict[str, Any], licence: str) -> dict[str, bytes]:
    task, spec = release.task, release.task.spec
    identity = [spec.id_field, *spec.fields]
    scored = items.assign(**{each.key: _scores(items[each.key], each) for each in spec.questions})
    every_answer = [*identity, *(question.key for question in spec.questions)]

    data = {f"{name}.jsonl": _lines(scored[scored["split"] == name], [*identity, spec.target]) for name in SPLITS}
    if len(spec.questions) > 1:
        data["train_original.jsonl"] = _lines(scored[scored["split"] == "train"], every_answer)
    left_out = scored[scored["left_out"].notna()].rename(columns={"left_out": "reason"})
    data["left_out.jsonl"] = _lines(left_out, [*identity, "reason"])

    edited = phrasings_of(task)
    predicates = {name: asdict(phrasing_for(name, edited)) for name in sorted(set(items["predicate"]))}
    croissant = describe(
        name=f"{task.project.name}: {task.name}",
        description=_description(release),
        creator=task.project.name,
        version=release.version,
        licence=licence or "unspecified",
        url=settings.PUBLIC_URL + reverse("releases", args=[task.pk]),
        published=release.created_at.date(),
        checksums=checksums(data),
        columns=[*identity, spec.target],
    )
    return data | {
        **({"predicates.json": _json(predicates)} if spec.is_phrased else {}),
        "croissant.json": _json(croissant),
        "README.md": _card(release, agreement, licence),
    }


def _scores(answers: pd.Series, question: Question) -> pd.Series:
    """The OpenBG-CSK layout has "0" and "1" as text; a Likert answer is the paper's 1, 0.5 or 0."""
    written = {key: float(score) if question.ordinal else f"{score:g}" for key, score in question.scores.items()}
    return pd.Series([written.get(answer) for answer in answers.tolist()], answers.index, dtype=object)


def _lines(rows: pd.DataFrame, columns: list[str]) -> bytes:
    return jsonl_bytes(dict(zip(columns, row, strict=True)) for row in rows[columns].to_numpy(dtype=object).tolist())


def _json(value: Any) -> bytes:
    return (json.dumps(value, ensure_ascii=False, indent=2) + "\n").encode()


def _description(release: Release) -> str:
    demo = " Demo data: model-labelled, with simulated annotators." if release.task.project.is_demo else ""
    return f"Commonsense triples labelled for {release.task.kind}, built with BSEE Workbench.{demo}"


def _plain(text: str) -> str:
    """Text that Markdown shows as it is."""
    return re.sub(r"([\\`*_\[\]<>&|~#!])", r"\\\1", " ".join(text.split()))


def _card(release: Release, agreement: dict[str, Any], licence: str) -> bytes:
    task, statistics = release.task, release.statistics
    context = {
        "release": release,
        "task": task,
        "title": _plain(f"{task.project.name}: {task.name}"),
        "description": _description(release),
        "licence": _plain(licence),
        "splits": [(name, statistics["sizes"][name], statistics["positives"][name]) for name in SPLITS],
        "statistics": statistics,
        "agreement": {key: found for key, found in agreement.items() if found["judgments"]},
    }
    with translation.override("en"):
        return render_to_string("datasets/card.md", context).encode()
