"""Uploading a dump, and taking salience items from it."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from django.db import transaction
from django.utils import timezone

from annotation.importing import local_copy
from annotation.kinds import SALIENCE
from annotation.models import Predicate, Task
from candidates.job_kinds import EDGES
from candidates.knowledge.dumps import CONCEPTNET, Dump, Edge
from candidates.knowledge.phrasings import template_for
from candidates.knowledge.selection import heaviest_new, survey
from candidates.models import KnowledgeFile
from candidates.steps import add_rows, keys_of, lock_candidates_of, start_step, task_of, task_to_feed
from projects.access import require_lead
from projects.audit import log_action
from projects.errors import Refusal, gettext_noop
from projects.jobs.running import RunningJob
from projects.models import Job, Membership
from projects.progress import portion
from projects.storage import on_disk
from projects.text import fold

READING = gettext_noop("Reading the file")


def run_survey(running: RunningJob) -> None:
    name = running.params["file"]
    with local_copy(running.job) as path:
        dump = Dump(path, name, partial(running.progress, READING))
        groups = survey(dump)
    if not groups:
        raise Refusal("{file} holds no triple of two different concepts in one language.", file=name)
    with running.completing() as result:
        file = running.job.project.knowledge_files.create(
            name=name, content=running.job.upload.name, format=dump.format, groups=groups, unusable=dump.unusable
        )
        Job.objects.filter(pk=running.job.pk).update(upload="")
        result.update(knowledge_file=file.pk, format=dump.format, usable=sum(group["count"] for group in groups))
        log_action(running.lead, "Uploaded the knowledge base {file}", file=name)


@transaction.atomic
def remove_file(lead: Membership, file: KnowledgeFile) -> None:
    require_lead(lead)
    file.delete()
    transaction.on_commit(lambda: file.content.delete(save=False), robust=True)
    log_action(lead, "Removed the knowledge base {file}", file=file.name)


def languages_of(file: KnowledgeFile) -> dict[str, int]:
    """With their numbers of edges, the largest first."""
    counts: dict[str, int] = {}
    for group in file.groups:
        counts[group["language"]] = counts.get(group["language"], 0) + group["count"]
    return dict(sorted(counts.items(), key=lambda entry: -entry[1]))


def start_edges(
    lead: Membership, task: Task, file: KnowledgeFile, *, language: str, relations: Sequence[str], **options: Any
) -> Job:
    present = [group["relation"] for group in file.groups if group["language"] == language]
    if not present:
        raise Refusal(
            "{file} has nothing in the language “{language}”. It has: {languages}.",
            file=file.name,
            language=language,
            languages=", ".join(list(languages_of(file))[:20]),
        )
    known = set(map(fold, present))
    if missing := [relation for relation in relations if fold(relation) not in known]:
        raise Refusal(
            "{file} has no relation “{relation}” in this language. It has: {relations}.",
            file=file.name,
            relation=missing[0],
            relations=", ".join(present[:60]),
        )
    choice = {"language": language, "relations": list(relations), **options}
    return start_step(lead, task, EDGES, knowledge_file=file.pk, choice=choice)


def run_edges(running: RunningJob) -> None:
    lead, choice = running.lead, running.params["choice"]
    file = running.job.project.knowledge_files.filter(pk=running.params["knowledge_file"]).first()
    if file is None:
        raise Refusal("The uploaded file is no longer kept. Upload it again.")
    with on_disk(file.content) as path, running.completing() as result:
        lock_candidates_of(file.project_id)
        task = task_to_feed(lead, task_of(running), SALIENCE)
        dump = Dump(path, file.name, partial(portion(running.progress, 0, 0.8), READING))
        edges = heaviest_new(dump, keys_of(task.items.all()), **choice)
        _phrase_new_predicates(file.project_id, edges)
        rows = [{**_triple(edge), "provenance": _origin(file, edge)} for edge in edges]
        _, added = add_rows(task, rows, portion(running.progress, 0.8, 1))
        # Every process caches the sentences by this time. It comes last because tasks are locked after their items.
        task.project.tasks.update(rephrased_at=timezone.now())
        result.update(added=added, task=task.pk, is_exhausted=added < choice["count"])
        log_action(lead, "Imported {file} into {task}: {added} added", file=file.name, task=task.name, added=added)


def _triple(edge: Edge) -> dict[str, str]:
    return {"subject": edge.subject, "predicate": edge.relation, "object": edge.object}


def _phrase_new_predicates(project_id: int, edges: Sequence[Edge]) -> None:
    """A predicate that the project already has keeps its sentence."""
    examples = {fold(edge.relation): edge for edge in reversed(edges)}
    predicates = [
        Predicate(
            project_id=project_id,
            name=edge.relation,
            folded_name=folded,
            template=template_for(edge.relation, edge.language),
            example=_triple(edge),
        )
        for folded, edge in sorted(examples.items())
    ]
    Predicate.objects.bulk_create(predicates, ignore_conflicts=True)


def _origin(file: KnowledgeFile, edge: Edge) -> dict[str, Any]:
    origin = {"source": file.format, "file": file.name, "row": edge.row}
    if file.format != CONCEPTNET:
        return origin
    evidence = [edge.sentence] if edge.sentence else []
    return origin | {"uri": edge.uri, "weight": edge.weight, "licence": edge.licence, "evidence": evidence}
