"""The forms for finding and changing items."""

from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from annotation.bulk_changes import CHANGES, DECIDE
from annotation.forms import GoldForm, answer_field
from annotation.item_changes import has_history
from annotation.item_files import max_length
from annotation.item_search import PRECEDENCE, UNLABELLED, find_items, predicates_and_origins
from annotation.kinds import FIELD_NAMES
from annotation.kinds.spec import filled
from annotation.models import Item, ItemQuerySet, Task
from projects.errors import Conflict, Refusal, gettext_noop
from projects.forms import described

ANY = ("", _("Any"))
SIDES = {"subject": "S", "object": "O"}


class FilterForm(forms.Form):
    q = forms.CharField(label=_("Words or id"), required=False, max_length=200, widget=forms.SearchInput)
    state = forms.ChoiceField(
        label=_("Show"),
        required=False,
        choices=[
            ("", _("All but retired")),
            ("disputed", _("Disputed")),
            ("flagged", _("Flagged")),
            ("unfinished", _("Unfinished")),
            ("retired", _("Retired")),
        ],
    )
    predicate = forms.CharField(label=_("Predicate"), required=False, strip=False, widget=forms.Select)
    label = forms.ChoiceField(label=_("Label"), required=False)
    source = forms.ChoiceField(
        label=_("Label's source"),
        required=False,
        choices=[ANY, *((each.value, each.label) for each in PRECEDENCE), (UNLABELLED, _("No label yet"))],
    )
    origin = forms.CharField(label=_("Came from"), required=False, strip=False, widget=forms.Select)
    order = forms.ChoiceField(
        label=_("Order"),
        required=False,
        choices=[("", _("As in the queue")), ("doubt", _("Most doubtful first")), ("newest", _("Newest first"))],
    )

    def __init__(self, task: Task, data: QueryDict) -> None:
        super().__init__(data)
        self.task = task
        for name, found in zip(("predicate", "origin"), predicates_and_origins(task), strict=True):
            values = dict.fromkeys([*found, *filter(None, data.getlist(name))])
            self.fields[name].widget.choices = [ANY, *zip(values, values, strict=True)]
            if len(values) < 2 and not data.get(name):
                del self.fields[name]
        self.labels = {
            f"{question.key}:{key}": (question.key, key) for question in task.questions for key in question.option_keys
        }
        groups = [
            (each.title, [(f"{each.key}:{option.key}", filled(option.label, SIDES)) for option in each.options])
            for each in task.shown_questions
        ]
        self.fields["label"] = forms.ChoiceField(label=_("Label"), required=False, choices=[ANY, *groups])
        if not task.has_labels:
            del self.fields["label"], self.fields["source"]

    def items(self) -> ItemQuerySet:
        """None at all for a filter that makes no sense: a change to all that match must never reach further."""
        if not self.is_valid():
            return self.task.items.none()
        given = dict(self.cleaned_data)
        label = self.labels.get(given.pop("label", ""))
        return find_items(self.task, label=label, **given)


class TickedField(forms.TypedMultipleChoiceField):
    def valid_value(self, value: str) -> bool:
        return value.isascii() and value.isdecimal() and len(value) < 19


class BulkForm(forms.Form):
    change = forms.ChoiceField(choices=[(each, each) for each in (*CHANGES, DECIDE)])
    ticked = TickedField(coerce=int, required=False)
    all_of = forms.IntegerField(required=False)

    def __init__(self, task: Task, *args: Any) -> None:
        super().__init__(*args)
        self.names = {f"answer-{question.key}": question for question in task.shown_questions if task.has_labels}
        self.fields |= {name: answer_field(each, SIDES, required=False) for name, each in self.names.items()}

    def answer_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.names]

    def answers(self) -> dict[str, str]:
        return {each.key: self.cleaned_data[name] for name, each in self.names.items() if self.cleaned_data[name]}

    def chosen(self, matching: ItemQuerySet) -> list[int]:
        """The ticked items, or all that match if they are still as many as the lead saw."""
        if self.cleaned_data["all_of"] is None:
            if not self.cleaned_data["ticked"]:
                raise Refusal("Tick at least one item.")
            return list(self.cleaned_data["ticked"])
        ids = list(matching.values_list("pk", flat=True))
        if len(ids) != self.cleaned_data["all_of"]:
            raise Conflict("Other items match the filter by now. Look at them, and try again.")
        return ids


class EditForm(forms.Form):
    def __init__(self, item: Item, data: QueryDict | None) -> None:
        super().__init__(data, initial=item.content, prefix="edit")
        self.item, spec = item, item.task.spec
        for field in spec.fields:
            self.fields[field] = forms.CharField(
                label=gettext(FIELD_NAMES[field]),
                max_length=max_length(spec),
                strip=False,
                widget=forms.Textarea({"rows": 5}) if field == "text" or "\n" in item.content[field] else None,
            )
        if has_history(item):
            self.fields["same_meaning"] = forms.TypedChoiceField(
                label=_("Does it still mean the same?"),
                coerce=lambda answer: answer == "yes",
                widget=forms.RadioSelect,
                choices=[
                    ("yes", described(gettext_noop("Yes"), gettext_noop("It keeps its id, judgments and labels."))),
                    (
                        "no",
                        described(gettext_noop("No"), gettext_noop("It is retired, and a new item is judged afresh.")),
                    ),
                ],
            )

    def content(self) -> dict[str, str]:
        return {field: self.cleaned_data[field].replace("\r\n", "\n") for field in self.item.task.spec.fields}


class GoldAnswersForm(GoldForm):
    """For an item that the task already has."""

    def __init__(self, task: Task, *args: Any, **kwargs: Any) -> None:
        super().__init__(task, *args, auto_id="gold_%s", **kwargs)
        for field in task.spec.fields:
            del self.fields[field]
