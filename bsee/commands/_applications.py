"""What `tag`, `clicks` and `preference` share."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from bsee.commands._modeling import feature_cache, progress_bar

if TYPE_CHECKING:
    import pandas as pd

    from modeling.applications.knowledge import Knowledge

FILE = click.Path(dir_okay=False, path_type=Path)
model_option = click.option(
    "--model", metavar="MODEL", type=click.Path(path_type=Path), help="Scores the triples, and labels the unlabelled."
)
predicate_option = click.option("--predicate", "predicates", multiple=True, help="Use only these triples. Repeatable.")
OUT_HELP = "The file to write: .csv, .jsonl or .xlsx."


@contextmanager
def knowledge_in(path: Path, model_folder: Path | None) -> Iterator["Knowledge"]:
    """A `predicates.json` beside the triples, as in a release, gives each predicate's direction."""
    from modeling.applications.files import read_knowledge
    from modeling.applications.knowledge import Knowledge
    from modeling.split_files import read_phrasings

    triples, phrasings = read_knowledge(path), read_phrasings(path.with_name("predicates.json"))
    if model_folder is None:
        yield Knowledge(triples, phrasings)
        return
    from modeling.salience.model import load_model

    model = load_model(model_folder, feature_cache())
    with progress_bar() as progress:
        yield Knowledge(triples, {**model.phrasings, **phrasings}, lambda rows: model.predict(rows, progress))


def write_rows(rows: "pd.DataFrame", out: Path | None) -> None:
    from modeling.applications.tables import table_bytes

    if out:
        out.parent.mkdir(parents=True, exist_ok=True)
        out.write_bytes(table_bytes(rows, out.suffix))
