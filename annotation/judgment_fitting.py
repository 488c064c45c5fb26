"""Which of a task's questions, options and items a file of judgments means."""

from collections.abc import Sequence

import pandas as pd

from annotation.answer_files import AnswerFile, label_identity
from annotation.answer_scales import choose_scales
from annotation.identity import bare_id, item_key
from annotation.item_files import MAX_ID_LENGTH, MAX_TEXT_LENGTH, id_key
from annotation.judgment_files import JudgmentFile
from annotation.kinds import CHOICE, Option, Question
from annotation.models import Task
from annotation.option_names import allowed_values, option_named
from annotation.own_questions import check_questions, is_unused, own_question
from projects.errors import Refusal
from projects.tables.cells import excerpt, parse_number
from projects.text import fold


def fitted_answers(task: Task, answers: AnswerFile) -> tuple[Sequence[Question], pd.DataFrame]:
    """The questions that the task is to have, and the answers with their keys for `question` and `label`."""
    is_free = is_unused(task)
    if not (is_free and task.questions == CHOICE.questions):
        try:
            return task.questions, _keyed(answers, task.shown_questions, task.spec.target)
        except Refusal:
            if not is_free:
                raise
    questions = _questions_in(answers)
    try:
        # A first file may well hold one answer only. The lead adds the others.
        check_questions(list(questions.values()), fewest_options=1)
    except Refusal as cause:
        raise Refusal("{file}: {cause}", file=answers.name, cause=cause) from None
    keys = {name: question.key for name, question in questions.items()}
    return list(questions.values()), answers.frame.assign(question=answers.frame["question"].map(keys))


def _questions_in(answers: AnswerFile) -> dict[str, Question]:
    scales, questions = choose_scales(answers), {}
    for name, column in answers.frame.groupby("question", sort=False)["label"]:
        scale, labels = scales[str(name)], column.unique().tolist()
        is_numeric = None not in map(parse_number, labels)
        labels = scale.order or sorted(labels, key=label_identity if is_numeric else fold)
        options = zip(labels, labels, strict=True)
        questions[str(name)] = own_question(options, key=str(name), ordinal=scale.name != "nominal")
    return questions


def _keyed(answers: AnswerFile, questions: Sequence[Question], target: str) -> pd.DataFrame:
    frame = answers.frame
    pairs = frame[["question", "label"]].drop_duplicates()
    named = {fold(each.title): each for each in questions} | {fold(each.key): each for each in questions}
    if not answers.has_questions:
        named = dict.fromkeys(pairs["question"], named[fold(target)])
    meant: dict[str, Question] = {}
    keys = {}
    for row, name, label in pairs.itertuples():
        if (question := named.get(fold(name))) is None or (name not in meant and question in meant.values()):
            raise Refusal(
                "{file}, row {row}: “{name}” is not a question of this task. Its questions are: {keys}.",
                file=answers.name,
                row=row,
                name=excerpt(name),
                keys=", ".join(each.key for each in questions),
            )
        if (option := _option(question, label)) is None:
            raise Refusal(
                "{file}, row {row}: “{value}” is not a value of {column}. Use one of: {allowed}.",
                file=answers.name,
                row=row,
                value=excerpt(label),
                column=question.key,
                allowed=allowed_values(question),
            )
        meant[name], keys[name, label] = question, option.key
    labels = [keys[pair] for pair in zip(frame["question"].tolist(), frame["label"].tolist(), strict=True)]
    return frame.assign(question=frame["question"].map({name: each.key for name, each in meant.items()}), label=labels)


def _option(question: Question, label: str) -> Option | None:
    same = (option for option in question.options if label_identity(option.key) == label_identity(label))
    return next(same, None) or option_named(question, label)


def item_rows(file: JudgmentFile) -> pd.DataFrame:
    """The file's items for a choice task, laid out as `read_items` gives them."""
    items = file.items.drop_duplicates(["item", "text"])
    for column, limit in (("item", MAX_ID_LENGTH), ("text", MAX_TEXT_LENGTH)):
        check_length(file.answers.name, items[column], limit)
    if (twice := items["item"].duplicated()).any():
        raise Refusal(
            "{file}, row {row}: the id “{id}” already belongs to a different item, in row {first_row}.",
            file=file.answers.name,
            row=items.index[twice][0],
            id=excerpt(item := items["item"][twice].iloc[0]),
            first_row=items.index[items["item"] == item][0],
        )
    origin = {"source": "judgments", "file": file.answers.name}
    rows = items.rename(columns={"item": CHOICE.id_field}).drop(columns="data")
    return rows.assign(
        key=[id_key(item) for item in items["item"].tolist()], provenance=pd.Series([origin] * len(items), items.index)
    )


def check_length(file: str, cells: "pd.Series[str]", limit: int) -> None:
    if (too_long := cells.str.len() > limit).any():
        raise Refusal(
            "{file}, row {row}: {column} is longer than {limit:,} characters.",
            file=file,
            row=cells.index[too_long][0],
            column=cells.name,
            limit=limit,
        )


def stored_items(task: Task, file: JudgmentFile) -> dict[str, int]:
    """The database id of each judged item, which must be in the task: by its fields if it has them, else its id."""
    spec, stored = task.spec, list(task.items.values_list("pk", "external_id", "key"))
    by_id = {bare_id(each): pk for pk, each, _ in stored} | {each: pk for pk, each, _ in stored}
    by_key = {key: pk for pk, _, key in stored}
    judged = {*file.answers.frame["item"].tolist(), *(item for _, item, _ in file.skips)}
    ids = {}
    for row, item, data in file.items.loc[file.items["item"].isin(judged), ["item", "data"]].itertuples():
        # An export's own ids count its tasks, and would match ours only by chance.
        given = bare_id(data.get(spec.id_field) or data.get("id", "")) if data else item
        has_fields = data.keys() >= set(spec.fields)
        pk = by_key.get(item_key(data[name] for name in spec.fields)) if has_fields else by_id.get(given)
        if pk is None:
            raise Refusal(
                "{file}, row {row}: this task has no item “{id}”. Import the items first, or use a choice task.",
                file=file.answers.name,
                row=row,
                id=excerpt(" ".join(data[name] for name in spec.fields) if has_fields else given or item),
            )
        ids[item] = pk
    return ids
