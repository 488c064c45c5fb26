"""How the commands report, and keep from writing over their input."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import click

from projects.errors import Refusal

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")


def json_bytes(summary: Mapping[Any, Any]) -> bytes:
    """`click.echo` writes bytes as they are, so the JSON is UTF-8 whatever the terminal's encoding."""
    return json.dumps(summary, ensure_ascii=False).encode()


def require_new_output(out: Path | None, *inputs: Path) -> None:
    if out and out.exists() and any(path.exists() and out.samefile(path) for path in inputs):
        raise Refusal("{file} is the input, and would be overwritten. Give --out another name.", file=out)
