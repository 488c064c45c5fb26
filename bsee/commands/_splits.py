"""What `bsee train` says about its folder of splits, for either kind of model."""

from pathlib import Path

import click
import pandas as pd

from modeling.split_files import read_triples, shared_concepts
from projects.errors import Refusal
from projects.tables.table import EmptyTable

EXAMPLES_SHOWN = 3


def report_shared_concepts(splits: dict[str, pd.DataFrame], test: Path) -> dict[str, int]:
    """Only the concepts of test are read, never its labels."""
    try:
        if test.exists():
            splits = {**splits, "test": read_triples(test)}
    except EmptyTable:
        pass
    except Refusal as refusal:
        click.echo(f"test.jsonl was not checked for shared concepts. {refusal}", err=True)
    counts = {}
    for (first, second), concepts in shared_concepts(splits).items():
        counts[f"{first}-{second}"] = len(concepts)
        if concepts:
            click.echo(
                f"Concepts shared by {first} and {second}: {len(concepts):,}, such as "
                f"{', '.join(concepts[:EXAMPLES_SHOWN])}. Figures on {second} may be higher than on new concepts.",
                err=True,
            )
    return counts
