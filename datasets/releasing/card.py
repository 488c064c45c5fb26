"""The dataset card: Markdown under the YAML header that Hugging Face reads."""

import re
from collections.abc import Mapping
from typing import Any

import pandas as pd
import yaml
from django.template.loader import render_to_string
from django.utils import translation

from annotation.labels import label_method
from datasets.models import Release
from datasets.releasing.citation import Credits
from datasets.releasing.formats import column_types
from datasets.releasing.rows import REASONS
from datasets.splitting.split import SPLITS

SIZE_CATEGORIES = ((10**3, "n<1K"), (10**4, "1K<n<10K"), (10**5, "10K<n<100K"), (10**6, "100K<n<1M"))


def card(release: Release, credits: Credits, tables: Mapping[str, pd.DataFrame]) -> str:
    task, statistics = release.task, release.statistics
    columns = ("sizes", "positives", "concepts", "predicates")
    cues = statistics.get("cues", {})
    context = {
        "release": release,
        "task": task,
        "options": release.options,
        "statistics": statistics,
        "credits": credits,
        "title": _plain(credits.title),
        "licence": _plain(credits.licence),
        "authors": ", ".join(map(_plain, credits.authors)),
        "splits": [(name, *(statistics[column].get(name) for column in columns)) for name in SPLITS],
        "total": sum(statistics["sizes"].values()),
        "positives": sum(statistics["positives"].values()),
        "left_out": [(key, REASONS[key], count) for key, count in statistics["left_out"].items() if count],
        "label_method": label_method(task),
        "cues": [each | {"cue": _plain(each["cue"])} for each in cues.get("cues", [])],
        "tables": list(tables),
        "formats": sorted(set(release.options["formats"])),
    }
    with translation.override("en"):
        text = render_to_string("datasets/card.md", context)
    header = yaml.safe_dump(_header(credits, tables), allow_unicode=True, sort_keys=False, width=10**6)
    return f"---\n{header}---\n\n" + re.sub(r"\n{3,}", "\n\n", text.strip()) + "\n"


def _header(credits: Credits, tables: Mapping[str, pd.DataFrame]) -> dict[str, Any]:
    """Each further table is a configuration of its own. Hugging Face refuses an empty file, so none is named."""
    main = "simplified" if "train_original" in tables else "default"
    configs = {main: {name: name for name in SPLITS if len(tables[name])}}
    for name, table in tables.items():
        if name not in SPLITS and len(table):
            configs[name.removeprefix("train_")] = {"train": name}
    total = sum(len(tables[name]) for name in SPLITS)
    licence = {"license": credits.spdx.lower() if credits.spdx else "other"} if credits.licence else {}
    return {
        "pretty_name": credits.title,
        **licence,
        "tags": ["commonsense"],
        "size_categories": [next((name for limit, name in SIZE_CATEGORIES if total < limit), "1M<n<10M")],
        "configs": [
            {
                "config_name": config,
                "default": config == main,
                "data_files": [{"split": split, "path": f"{table}.jsonl"} for split, table in splits.items()],
            }
            for config, splits in configs.items()
        ],
        "dataset_info": [
            {"config_name": config, "features": _features(tables[next(iter(splits.values()))])}
            for config, splits in configs.items()
        ],
    }


def _features(table: pd.DataFrame) -> list[dict[str, str]]:
    return [{"name": column, "dtype": types.arrow} for column, types in column_types(table).items()]


def _plain(text: str) -> str:
    """Text that Markdown shows as it is."""
    return re.sub(r"([\\`*_\[\]<>&|~#!$])", r"\\\1", " ".join(text.split()))
