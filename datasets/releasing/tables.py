"""A release's data as tables, by the name that their files have."""

import pandas as pd

from annotation.frames import item_frame, judgment_frame
from annotation.kinds import PLAUSIBILITY, RANKING, SALIENCE, Question
from annotation.models import Task
from annotation.results import bins_of_project
from datasets.concepts import concepts_of
from datasets.releasing.pseudonyms import pseudonyms_for
from datasets.releasing.rows import Selection
from datasets.splitting.split import SPLITS

IDENTITY = ["triple_id", *SALIENCE.fields]
SCORE_DIGITS = 4


def split_tables(task: Task, selection: Selection) -> dict[str, pd.DataFrame]:
    rows = selection.rows
    if task.kind == RANKING.key:
        values = {"score": rows["score"].astype(float).round(SCORE_DIGITS) + 0.0, "appearances": rows["appearances"]}
        shown = list(values)
    else:
        values, shown = {each.key: _scores(rows[each.key], each) for each in task.questions}, [task.spec.target]
    whole = rows[IDENTITY].assign(**values)
    tables = {name: whole.loc[rows["split"] == name, [*IDENTITY, *shown]] for name in SPLITS}
    if task.kind == SALIENCE.key:
        tables["train_original"] = whole[rows["split"] == "train"]
    return tables | {"left_out": rows[IDENTITY].assign(reason=rows["left_out"])[rows["left_out"].notna()]}


def further_tables(task: Task, selection: Selection, *, with_judgments: bool) -> dict[str, pd.DataFrame]:
    tables = {}
    if task.kind == PLAUSIBILITY.key:
        tables["noun_bins"] = _noun_bins(task, concepts_of(selection.released))
    if with_judgments and task.kind == RANKING.key:
        sets = item_frame(task).sort_values("key")
        tables["judgments"] = _judgments(task, sets["item_id"])
        tables["sets"] = sets.loc[sets["item_id"].isin(tables["judgments"]["item"]), ["item_id", *task.spec.fields]]
    elif with_judgments:
        tables["judgments"] = _judgments(task, selection.rows["triple_id"])
    return {name: table for name, table in tables.items() if len(table)}


def _scores(answers: pd.Series, question: Question) -> pd.Series:
    """The OpenBG-CSK layout has "0" and "1" as text; a Likert answer is the paper's 1, 0.5 or 0."""
    if question.ordinal:
        return answers.map(question.scores).astype(float)
    return answers.map({key: f"{score:g}" for key, score in question.scores.items()}).astype(object)


def _judgments(task: Task, ids: pd.Series) -> pd.DataFrame:
    """In the layout that `bsee agreement` and `bsee aggregate` read. `ids` has the items' own ids, by database id."""
    judgments = judgment_frame(task)
    judgments = judgments.assign(item=judgments["item"].map(ids)).dropna(subset="item")
    answers = judgments.melt(["item", "worker"], var_name="question", value_name="label").dropna()
    simulated = list(task.project.members.filter(is_simulated=True).values_list("pk", flat=True))
    named = answers.assign(
        worker=answers["worker"].map(pseudonyms_for(task, answers)), simulated=answers["worker"].isin(simulated)
    )
    return named.sort_values(["item", "worker", "question"])


def _noun_bins(task: Task, nouns: set[str]) -> pd.DataFrame:
    bins = bins_of_project(task.project_id)
    return bins[bins.index.isin(nouns)].dropna(how="all", subset=bins.columns[1:]).sort_index()
