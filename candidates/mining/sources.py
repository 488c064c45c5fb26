"""Adding and removing a project's concept lists and text. Each job ends by matching them again."""

import hashlib
from collections.abc import Iterable
from functools import partial

from django.db.models import Sum

from annotation.importing import discard_upload, local_copy
from candidates.mining.files import read_concepts, read_sentences
from candidates.mining.pairs import match_text
from candidates.models import Concept, TextBlock, TextFile
from candidates.steps import lock_candidates_of
from projects.audit import log_action
from projects.database import copy_rows
from projects.errors import Refusal, gettext_noop
from projects.jobs.running import RunningJob
from projects.progress import portion
from projects.tables.streaming import batched
from projects.text import fold

MAX_CONCEPTS = 500_000
MAX_TYPES = 20
MAX_SENTENCES = 5_000_000


def run_concepts(running: RunningJob) -> None:
    project_id, name = running.job.project_id, running.params["file"]
    running.progress(gettext_noop("Reading the file"), 0.02)
    with local_copy(running.job) as path, running.completing() as result:
        lock_candidates_of(project_id)
        result.update(_store_concepts(project_id, read_concepts(path, name, running.params.get("type", ""))))
        if result["added"]:
            result["matched"] = match_text(project_id, portion(running.progress, 0.05, 1))
        log_action(running.lead, "Added {added} concepts from {file}", added=result["added"], file=name)
        discard_upload(running.job)


def _store_concepts(project_id: int, concepts: Iterable[tuple[str, str]]) -> dict[str, int]:
    """A concept keeps its first spelling and its first type."""
    stored = Concept.objects.filter(project=project_id).values_list("name", "type")
    type_of = {fold(name): its_type for name, its_type in stored}
    spellings = {fold(each): each for each in set(type_of.values())}
    new, existing, of_another_type = [], 0, 0
    for name, given_type in concepts:
        if (key := fold(name)) in type_of:
            existing += 1
            of_another_type += fold(type_of[key]) != fold(given_type)
            continue
        type_of[key] = spellings.setdefault(fold(given_type), given_type)
        new.append((project_id, name, type_of[key]))
        if len(type_of) > MAX_CONCEPTS or len(spellings) > MAX_TYPES:
            raise Refusal(
                "A project can have {concepts:,} concepts of {types} types. This file would take it past that.",
                concepts=MAX_CONCEPTS,
                types=MAX_TYPES,
            )
    copy_rows(Concept, ["project_id", "name", "type"], new)
    return {"added": len(new), "existing": existing, "of_another_type": of_another_type}


def run_text(running: RunningJob) -> None:
    project_id, name = running.job.project_id, running.params["file"]
    report = partial(portion(running.progress, 0, 0.25), gettext_noop("Reading the file"))
    with local_copy(running.job) as path, running.completing() as result:
        lock_candidates_of(project_id)
        file = _store_text(project_id, name, read_sentences(path, name, running.params.get("column", ""), report))
        if TextFile.objects.filter(project=project_id, sha256=file.sha256).count() > 1:
            file.delete()
        else:
            result["matched"] = match_text(project_id, portion(running.progress, 0.25, 1))
            file.refresh_from_db()
        result.update(added=file.new_sentences, existing=file.sentences - file.new_sentences)
        log_action(running.lead, "Added {added} sentences from {file}", added=result["added"], file=name)
        discard_upload(running.job)


def _store_text(project_id: int, name: str, sentences: Iterable[tuple[int, str]]) -> TextFile:
    held = TextFile.objects.filter(project=project_id).aggregate(total=Sum("sentences", default=0))["total"]
    file, digest = TextFile.objects.create(project_id=project_id, name=name), hashlib.sha256()
    for batch in batched(sentences, TextBlock.SIZE):
        file.sentences += len(batch)
        if held + file.sentences > MAX_SENTENCES:
            raise Refusal(
                "A project can have {limit:,} sentences. {file} would take it past that.",
                limit=MAX_SENTENCES,
                file=name,
            )
        block = file.blocks.create(text="\n".join(sentence for _, sentence in batch), rows=[row for row, _ in batch])
        digest.update(f"{block.text}\n".encode())
    file.sha256 = digest.hexdigest()
    file.save()
    return file


def run_removal(running: RunningJob) -> None:
    """Items that came from the list or the file stay in their tasks."""
    project_id, params = running.job.project_id, running.params
    with running.completing() as result:
        lock_candidates_of(project_id)
        if Concept.objects.filter(project=project_id, type=params.get("type", "")).delete()[0]:
            log_action(running.lead, "Removed the concepts of the type {type}", type=params["type"])
        for file in TextFile.objects.filter(project=project_id, pk=params.get("text_file") or 0):
            file.delete()
            log_action(running.lead, "Removed the text of {file}", file=file.name)
        result["matched"] = match_text(project_id, running.progress)
