from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from annotation.item_files import MAX_FIELD_LENGTH
from annotation.kinds import FIELD_NAMES, KINDS, RANKING, RELATION, Option, Question
from annotation.kinds.spec import Reading, filled
from annotation.models import Predicate, Task
from projects.forms import described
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


class NewTaskForm(forms.Form):
    kind = forms.ChoiceField(
        label=_("Kind"),
        choices=lambda: [(key, described(kind.name, kind.summary)) for key, kind in KINDS.items()],
        initial="salience",
        widget=forms.RadioSelect,
    )
    name = forms.CharField(label=_("Name (optional)"), max_length=200, required=False)


class SettingsForm(forms.ModelForm[Task]):
    class Meta:
        model = Task
        fields = ["name", "overlap", "budget", "aggregation", "at_least", "lease_minutes", "is_open", "judge_imported"]
        widgets = {"aggregation": forms.RadioSelect}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name in () if self.instance.has_labels else ("budget", "aggregation", "at_least"):
            del self.fields[name]


class TestRulesForm(forms.ModelForm[Task]):
    class Meta:
        model = Task
        fields = ["test_size", "pass_mark", "max_attempts", "graded_questions", "check_percent"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["graded_questions"] = forms.MultipleChoiceField(
            label=_("Graded questions"),
            help_text=_("An item is right when all of these are."),
            choices=[(question.key, question.title) for question in self.instance.shown_questions],
            widget=forms.CheckboxSelectMultiple,
        )


def answer_field(question: Question, slots: Mapping[str, str], *, required: bool) -> forms.ChoiceField:
    choices = [("", "–"), *((option.key, filled(option.label, slots)) for option in question.options)]
    return forms.ChoiceField(label=question.title, choices=choices, required=required)


class GoldForm(forms.Form):
    def __init__(self, task: Task, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        names = {field: gettext(FIELD_NAMES[field]) for field in task.spec.fields}
        for field, name in names.items():
            required = field not in task.spec.optional_fields
            self.fields[field] = forms.CharField(label=name, max_length=MAX_FIELD_LENGTH, required=required)
        for question in task.shown_questions:
            self.fields[question.key] = answer_field(question, names, required=question.key in task.graded_questions)
        self.fields["explanation"] = forms.CharField(
            label=_("Explanation"),
            help_text=_("Candidates read it in their report."),
            max_length=5000,
            widget=forms.Textarea(attrs={"rows": 2}),
        )


class DecisionForm(forms.Form):
    def __init__(self, task: Task, reading: Reading, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for question in task.shown_questions:
            required = question.key in task.spec.label_keys
            self.fields[question.key] = answer_field(question, reading["slots"], required=required)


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
            self._add(f"prompt-{question.key}", question.prompt, gettext(question.title), 500)
            for number, (name, option) in enumerate(self._reworded_options(question).items(), 1):
                self._add(name, option.label, gettext("Option {number}").format(number=number), 100)

    def _reworded_options(self, question: Question) -> dict[str, Option]:
        """An option with a slot is an item's own words, or a predicate's sentence."""
        named = {f"option-{question.key}-{option.key}": option for option in question.named}
        return {} if self.task.kind in (RANKING.key, RELATION.key) else named

    def _add(self, name: str, text: str, label: Any, limit: int, widget: forms.Widget | None = None) -> None:
        self.stored[name] = text
        self.fields[name] = forms.CharField(label=label, initial=gettext(text), max_length=limit, widget=widget)

    def question_fields(self) -> list[tuple[forms.BoundField, list[forms.BoundField]]]:
        return [
            (self[f"prompt-{question.key}"], [self[name] for name in self._reworded_options(question)])
            for question in self.task.questions
        ]

    def wording(self, name: str) -> str:
        text = str(self.cleaned_data[name]).replace("\r\n", "\n")
        return self.stored[name] if text == gettext(self.stored[name]) else text

    def questions(self) -> list[Question]:
        questions = []
        for question in self.task.questions:
            labels = [self.wording(name) for name in self._reworded_options(question)]
            relabelled = question.relabelled(labels) if labels else question
            questions.append(replace(relabelled, prompt=self.wording(f"prompt-{question.key}")))
        return questions


class PredicateForm(forms.ModelForm[Predicate]):
    class Meta:
        model = Predicate
        fields = ["template", "concept_side"]


class NewPredicateForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=100)
