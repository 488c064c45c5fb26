"""The job that proposes adversarial examples."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from django.conf import settings

from adversarial.choosing.kinds import Kinds
from adversarial.choosing.replacements import TRIPLE, propose_examples
from adversarial.examples import waiting_proposals
from adversarial.held_out import held_out_concepts
from adversarial.models import Proposal
from annotation.demand import lock_items_of
from annotation.frames import item_frame
from annotation.items import EDITED_FROM
from annotation.models import Item, Task
from candidates.mining.pairs import concepts_of
from datasets.concepts import holds_any, loose_keys
from datasets.cue_audits import labelled_triples
from modeling.encoders.files import find_encoder
from modeling.encoders.language import CHINESE, MULTILINGUAL, SENTENCE_ENCODERS, encoder_for_language
from modeling.encoders.mean_states import MeanStates
from projects.errors import Refusal, gettext_noop
from projects.jobs.running import RunningJob
from projects.progress import portion

# The default for Chinese was not trained to put like meanings together.
ENCODERS = SENTENCE_ENCODERS | {CHINESE: SENTENCE_ENCODERS[MULTILINGUAL]}


def run_proposing(running: RunningJob) -> None:
    task = Task.objects.get(pk=running.params["task"])
    running.progress(gettext_noop("Collecting labels"), 0.02)
    held_out, labelled = held_out_concepts(task), labelled_triples(task)
    train = labelled[~holds_any(labelled, held_out)].rename(columns={task.spec.id_field: "triple_id"})
    if train["label"].nunique() < 2:
        raise Refusal("A cue can give a label away only where train has triples of two labels. Label more items.")

    def encode(concepts: Sequence[str]) -> np.ndarray:
        progress = portion(running.progress, 0.1, 0.85)
        files = find_encoder(settings.ENCODER or encoder_for_language(concepts, ENCODERS), progress=progress)
        return MeanStates(files.name, files.revision, settings.FEATURE_CACHE).of(concepts, progress)

    kinds = Kinds(item_frame(task), concepts_of(task.project_id), held_out)
    count, progress = running.params["count"], portion(running.progress, 0.85, 1)
    examples = propose_examples(train, kinds, _taken(task), encode, count, progress)
    with running.completing() as result:
        lock_items_of(task)
        waiting_proposals(task).delete()
        Proposal.objects.bulk_create(Proposal(task=task, **example) for example in examples)
        result.update(proposed=len(examples), cues=len({example["cue"] for example in examples}))


def _taken(task: Task) -> set[str]:
    """The task's items as they are and were, retired ones too, the project's gold, and what the lead turned down."""
    gold = Item.objects.filter(task__project=task.project_id, task__kind=task.kind, gold__isnull=False)
    edited = task.items.filter(provenance__has_key=EDITED_FROM).values_list("provenance", flat=True)
    triples = [
        *task.items.values_list("content", flat=True),
        *gold.values_list("content", flat=True),
        *(content for provenance in edited for content in provenance[EDITED_FROM]),
        *task.adversarial_proposals.filter(is_dismissed=True).values(*TRIPLE),
    ]
    return set(loose_keys(pd.DataFrame(triples, columns=TRIPLE)))
