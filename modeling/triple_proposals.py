"""A relation classifier reads the mined sentences that nobody was asked about, and proposes their triples."""

from itertools import islice

import pandas as pd

from annotation.kinds import RELATION
from annotation.kinds.relation import NO_RELATION
from candidates.mining.proposals import replace_proposals
from candidates.mining.sentences import unasked_sentences
from candidates.mining.triples import Statement
from candidates.steps import existing_task, task_of
from modeling.application_starts import trained_run
from modeling.learners import learner_of
from modeling.runs import loaded
from projects.errors import Refusal
from projects.jobs.running import RunningJob
from projects.progress import portion
from projects.tables.streaming import batched

SENTENCES_AT_ONCE = 10_000


def run_reading(running: RunningJob) -> None:
    project, count = running.job.project, running.params["count"]
    task = existing_task(task_of(running), RELATION)
    if task is None or not task.runs.trained().exists():
        raise Refusal("There is no relation classifier yet. Start a round of the relation task once it has labels.")
    run = trained_run(task, running.params.get("run"))
    statements: list[Statement] = []
    read, expected = 0, min(count, sum(map(len, project.pairs.values_list("addresses", flat=True))))
    with loaded(task, run) as model:
        for batch in batched(islice(unasked_sentences(project.pk), count), SENTENCES_AT_ONCE):
            shares = (0.95 * done / max(expected, read + len(batch)) for done in (read, read + len(batch)))
            rows = pd.DataFrame([each.content for each in batch])
            answers = learner_of(task).predict(model, rows, portion(running.progress, *shares))
            statements += [
                Statement(each.subject.concept, predicate, each.object.concept, each.text, score)
                for each, predicate, score in zip(batch, answers["predicted"], answers["score"], strict=True)
                if predicate != NO_RELATION.key
            ]
            read += len(batch)
    with running.completing() as result:
        result.update(read=read, proposed=replace_proposals(project.pk, statements, run.pk), run=run.pk)
