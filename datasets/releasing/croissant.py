"""Metadata in MLCommons' Croissant format, version 1.0."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from datasets.releasing.citation import Credits
from datasets.releasing.formats import FORMATS, column_types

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


def describe(credits: Credits, tables: Mapping[str, pd.DataFrame], checksums: Mapping[str, str]) -> dict[str, Any]:
    """`checksums` has every data file. Each table that has rows is a record set, read from its JSON Lines file."""
    people = [{"@type": "sc:Person", "name": name} for name in credits.authors]
    return {
        "@context": CONTEXT,
        "@type": "sc:Dataset",
        "conformsTo": "http://mlcommons.org/croissant/1.0",
        "name": credits.title,
        "description": credits.description,
        "creator": people or {"@type": "sc:Organization", "name": credits.project},
        "version": credits.version,
        "license": credits.licence_url or credits.licence or "unspecified",
        "url": credits.url,
        "datePublished": credits.published.isoformat(),
        "citeAs": credits.bibtex,
        "distribution": [
            {
                "@type": "cr:FileObject",
                "@id": file,
                "name": file,
                "contentUrl": file,
                "encodingFormat": _media_type(file.rpartition(".")[2]),
                "sha256": digest,
            }
            for file, digest in checksums.items()
        ],
        "recordSet": [_record_set(name, table) for name, table in tables.items() if len(table)],
    }


def _media_type(extension: str) -> str:
    return FORMATS[extension].media_type if extension in FORMATS else f"application/{extension}"


def _record_set(name: str, table: pd.DataFrame) -> dict[str, Any]:
    fields = [
        {
            "@type": "cr:Field",
            "@id": f"{name}/{column}",
            "name": column,
            "dataType": types.croissant,
            "source": {"fileObject": {"@id": f"{name}.jsonl"}, "extract": {"column": column}},
        }
        for column, types in column_types(table).items()
    ]
    return {"@type": "cr:RecordSet", "@id": name, "name": name, "field": fields}
