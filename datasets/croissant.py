"""Metadata in MLCommons' Croissant format, version 1.0."""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any

from datasets.splitting.split import SPLITS

CROISSANT_TERMS = (
    "citeAs column extract field fileObject fileProperty fileSet format includes isLiveDataset jsonPath key md5 "
    "parentField path recordSet references regex repeated replace separator source subField transform"
)
CONTEXT = {
    "@language": "en",
    "@vocab": "https://schema.org/",
    "sc": "https://schema.org/",
    "cr": "http://mlcommons.org/croissant/",
    "rai": "http://mlcommons.org/croissant/RAI/",
    "dct": "http://purl.org/dc/terms/",
    "conformsTo": "dct:conformsTo",
    "data": {"@id": "cr:data", "@type": "@json"},
    "dataType": {"@id": "cr:dataType", "@type": "@vocab"},
    "examples": {"@id": "cr:examples", "@type": "@json"},
    **{term: f"cr:{term}" for term in CROISSANT_TERMS.split()},
}


def describe(
    *,
    name: str,
    description: str,
    creator: str,
    version: str,
    licence: str,
    url: str,
    published: date,
    checksums: Mapping[str, str],
    columns: Sequence[str],
) -> dict[str, Any]:
    return {
        "@context": CONTEXT,
        "@type": "sc:Dataset",
        "conformsTo": "http://mlcommons.org/croissant/1.0",
        "name": name,
        "description": description,
        "creator": {"@type": "sc:Organization", "name": creator},
        **({"version": version} if version else {}),
        "license": licence,
        "url": url,
        "datePublished": published.isoformat(),
        "distribution": [
            {
                "@type": "cr:FileObject",
                "@id": file,
                "name": file,
                "contentUrl": file,
                "encodingFormat": "application/jsonlines",
                "sha256": digest,
            }
            for file, digest in checksums.items()
        ],
        "recordSet": [_record_set(split, columns) for split in SPLITS],
    }


def _record_set(split: str, columns: Sequence[str]) -> dict[str, Any]:
    fields = [
        {
            "@type": "cr:Field",
            "@id": f"{split}/{column}",
            "name": column,
            "dataType": "sc:Text",
            "source": {"fileObject": {"@id": f"{split}.jsonl"}, "extract": {"column": column}},
        }
        for column in columns
    ]
    return {"@type": "cr:RecordSet", "@id": split, "name": split, "field": fields}
