"""A lead's decision on an item."""

from collections.abc import Mapping

from django.db import transaction

from annotation.demand import derive_demand, lock_items_of
from annotation.models import Item, Label
from projects.access import require_lead
from projects.audit import log_action
from projects.models import Membership


@transaction.atomic
def adjudicate(lead: Membership, item: Item, answers: Mapping[str, str]) -> None:
    """Override the votes without erasing one. No answers withdraw the decision."""
    require_lead(lead)
    lock_items_of(item.task)
    item.task.spec.check_answers(item.content, answers)
    item.labels.filter(source=Label.Source.ADJUDICATED).delete()
    if answers:
        item.labels.create(source=Label.Source.ADJUDICATED, answers=answers)
        log_action(lead, "Decided {item}: {answers}", item=item.external_id, answers=", ".join(answers.values()))
    else:
        log_action(lead, "Withdrew the decision on {item}", item=item.external_id)
    derive_demand(item.task, Item.objects.filter(pk=item.pk))
