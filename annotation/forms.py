from dataclasses import replace
from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from annotation.item_files import MAX_FIELD_LENGTH
from annotation.kinds import FIELD_NAMES, KINDS, Question
from annotation.models import Predicate, Task
from projects.tables.limits import MAX_BYTES, MAX_ROWS, MEGABYTE


class UploadForm(forms.Form):
    file = forms.FileField(label=_("File"), allow_empty_file=True)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        too_large = gettext("This file is larger than the limit of {size} MB.").format(size=MAX_BYTES // MEGABYTE)
        self.fields["file"].widget.attrs |= {"data-max-bytes": MAX_BYTES, "data-too-large": too_large}
        self.fields["file"].help_text = gettext(
            "CSV, TSV, JSON, JSON Lines or xlsx, up to {size} MB and {rows:,} rows. You see a preview first."
        ).format(size=MAX_BYTES // MEGABYTE, rows=MAX_ROWS)


class NewTaskForm(forms.ModelForm[Task]):
    kind = forms.ChoiceField(
        label=_("Kind"), choices=lambda: [(key, gettext(kind.name)) for key, kind in KINDS.items()]
    )

    class Meta:
        model = Task
        fields = ["kind", "name", "overlap"]


class SettingsForm(forms.ModelForm[Task]):
    class Meta:
        model = Task
        fields = ["name", "overlap", "lease_minutes", "is_open", "judge_imported"]


class TestRulesForm(forms.ModelForm[Task]):
    class Meta:
        model = Task
        fields = ["test_size", "pass_mark", "max_attempts", "graded_questions"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["graded_questions"] = forms.MultipleChoiceField(
            label=_("Graded questions"),
            help_text=_("An item is right when all of these are."),
            choices=[(question.key, gettext(question.title)) for question in self.instance.questions],
            widget=forms.CheckboxSelectMultiple,
        )


def answer_field(question: Question, *, required: bool) -> forms.ChoiceField:
    choices = [("", "–"), *((option.key, gettext(option.label)) for option in question.options)]
    return forms.ChoiceField(label=gettext(question.title), choices=choices, required=required)


class GoldForm(forms.Form):
    def __init__(self, task: Task, *args: Any, fixed_item: bool = False, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for field in task.spec.fields:
            self.fields[field] = forms.CharField(
                label=gettext(FIELD_NAMES[field]), max_length=MAX_FIELD_LENGTH, disabled=fixed_item
            )
        for question in task.questions:
            self.fields[question.key] = answer_field(question, required=question.key in task.graded_questions)
        self.fields["explanation"] = forms.CharField(
            label=_("Explanation"),
            help_text=_("Candidates read it in their report."),
            max_length=5000,
            widget=forms.Textarea(attrs={"rows": 2}),
        )


class DecisionForm(forms.Form):
    def __init__(self, task: Task, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for question in task.questions:
            self.fields[question.key] = answer_field(question, required=question.key == task.spec.target)


class WordingForm(forms.Form):
    """Starts from the translated wording. What the lead leaves alone stays translatable for other readers."""

    def __init__(self, task: Task, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.task = task
        self.stored: dict[str, str] = {}
        self._add(
            "instructions", task.instructions, _("Instructions and examples"), 50_000, forms.Textarea({"rows": 14})
        )
        self.fields["instructions"].help_text = _("Markdown, with tables.")
        for question in task.questions:
            self._add(question.key, question.prompt, gettext(question.title), 500)
            for option in question.options:
                self._add(f"{question.key}-{option.key}", option.label, option.key, 100)

    def _add(self, name: str, text: str, label: Any, limit: int, widget: forms.Widget | None = None) -> None:
        self.stored[name] = text
        self.fields[name] = forms.CharField(label=label, initial=gettext(text), max_length=limit, widget=widget)

    def question_fields(self) -> list[tuple[forms.BoundField, list[forms.BoundField]]]:
        return [
            (self[question.key], [self[f"{question.key}-{option.key}"] for option in question.options])
            for question in self.task.questions
        ]

    def wording(self, name: str) -> str:
        text = str(self.cleaned_data[name]).replace("\r\n", "\n")
        return self.stored[name] if text == gettext(self.stored[name]) else text

    def questions(self) -> list[Question]:
        return [
            replace(
                question,
                prompt=self.wording(question.key),
                options=tuple(
                    replace(option, label=self.wording(f"{question.key}-{option.key}")) for option in question.options
                ),
            )
            for question in self.task.questions
        ]


class PredicateForm(forms.ModelForm[Predicate]):
    class Meta:
        model = Predicate
        fields = ["template", "concept_side"]


class ItemSearchForm(forms.Form):
    q = forms.CharField(label=_("Search"), required=False, max_length=200, widget=forms.SearchInput)
