"""A release's archive, read for training."""

import json
import zipfile
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from datasets.models import Release


@dataclass(frozen=True)
class Splits:
    train: pd.DataFrame
    dev: pd.DataFrame
    test: pd.DataFrame
    predicates: dict[str, Any] = field(default_factory=dict)
    """The release's `predicates.json`."""

    def packed(self) -> bytes:
        return json.dumps([part.to_dict("list") for part in (self.train, self.dev, self.test)]).encode()

    @classmethod
    def unpacked(cls, content: bytes) -> "Splits":
        train, dev, test = map(pd.DataFrame, json.loads(content))
        return cls(train, dev, test)


def splits_of(release: Release) -> Splits:
    """The target, as 0 or 1, is `label`. Train also has the other questions' scores."""
    spec = release.task.spec
    identity = [spec.id_field, *spec.fields]
    with release.archive.open("rb") as file, zipfile.ZipFile(file) as archive:

        def rows(name: str, answers: list[str]) -> pd.DataFrame:
            frame = pd.DataFrame(map(json.loads, archive.read(name).splitlines()), columns=[*identity, *answers])
            return frame.rename(columns={spec.target: "label"}).astype({"label": int})

        names = archive.namelist()
        train = "train_original.jsonl" if "train_original.jsonl" in names else "train.jsonl"
        return Splits(
            rows(train, [question.key for question in spec.questions]),
            rows("dev.jsonl", [spec.target]),
            rows("test.jsonl", [spec.target]),
            json.loads(archive.read("predicates.json")) if "predicates.json" in names else {},
        )
