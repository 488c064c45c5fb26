from dataclasses import dataclass

from django.db import transaction

from annotation.models import Task
from annotation.tasks import create_task
from projects.errors import gettext_noop
from projects.models import Membership


@dataclass(frozen=True)
class ProjectTemplate:
    name: str
    summary: str
    kinds: tuple[str, ...]


PROJECT_TEMPLATES = {
    "salience": ProjectTemplate(
        gettext_noop("Salience"), gettext_noop("Which triples are typical of their concept?"), ("salience",)
    ),
    "plausibility": ProjectTemplate(
        gettext_noop("Physical plausibility"),
        gettext_noop("Write events, vote on them, and place their nouns on scales."),
        ("elicitation", "plausibility", "landmarks"),
    ),
}


@transaction.atomic
def apply_template(lead: Membership, template: str) -> list[Task]:
    return [create_task(lead, kind) for kind in PROJECT_TEMPLATES[template].kinds]
