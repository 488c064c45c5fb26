"""The page on which a lead writes the questions of a choice task."""

from dataclasses import replace
from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from annotation.access import led_task
from annotation.kinds import CHOICE, Question
from annotation.models import Task
from annotation.own_questions import MAX_NAME_LENGTH, is_unused, own_question, set_questions
from annotation.views.shortcuts import task_page
from projects.forms import refusals_on
from projects.text import fold
from projects.views.shortcuts import posted

SPARE_QUESTIONS = 3


class QuestionsForm(forms.Form):
    version = forms.IntegerField(widget=forms.HiddenInput)

    def __init__(self, task: Task, data: QueryDict | None) -> None:
        super().__init__(data, initial={"version": task.instructions_version})
        self.task, self.is_free = task, is_unused(task)
        self.stored: list[Question | None] = [*task.questions, *[None] * (SPARE_QUESTIONS if self.is_free else 0)]
        for place, stored in enumerate(self.stored):
            self.fields |= {
                f"title-{place}": forms.CharField(
                    label=_("Name"),
                    help_text=_("A word or two. It heads the question's column in files."),
                    max_length=MAX_NAME_LENGTH,
                    required=False,
                ),
                f"prompt-{place}": forms.CharField(
                    label=_("What annotators are asked"), max_length=500, required=False
                ),
                f"options-{place}": forms.CharField(
                    label=_("Options"),
                    help_text=_("One on each line. The first nine get the number keys."),
                    widget=forms.Textarea({"rows": 4}),
                    required=False,
                ),
                f"ordinal-{place}": forms.BooleanField(
                    label=_("The options are a scale, from low to high"),
                    help_text=_("Then a near miss counts as less of a disagreement."),
                    required=False,
                ),
            }
            if stored:
                parts = _parts(stored.translated(gettext))
                self.initial.update({f"{part}-{place}": value for part, value in parts.items()})

    def groups(self) -> list[tuple[bool, list[forms.BoundField]]]:
        """Each question's fields, and whether they hold anything."""
        groups = [
            [self[f"{part}-{place}"] for part in ("title", "prompt", "options", "ordinal")]
            for place in range(len(self.stored))
        ]
        return [(any(field.value() for field in group), group) for group in groups]

    def questions(self) -> list[Question]:
        written = (self._question(place, stored) for place, stored in enumerate(self.stored))
        return [question for question in written if question]

    def _question(self, place: int, stored: Question | None) -> Question | None:
        title, prompt, text, ordinal = (
            self.cleaned_data[f"{part}-{place}"] for part in ("title", "prompt", "options", "ordinal")
        )
        if not (title or prompt or text):
            return None
        labels = [line.strip() for line in text.splitlines() if line.strip()]
        if stored is None:
            return own_question(zip(labels, labels, strict=True), title=title, prompt=prompt, ordinal=ordinal)
        # What the lead leaves alone keeps its key, and stays translatable for other readers.
        shown = _parts(stored.translated(gettext))
        kept = {_line(gettext(option.label)): (option.key, option.label) for option in stored.options}
        question = own_question(
            [kept.get(_line(label), (label, label)) for label in labels],
            title=stored.title if title == shown["title"] else title,
            prompt=stored.prompt if prompt == shown["prompt"] else prompt,
            ordinal=ordinal,
        )
        is_renamed = self.is_free and fold(title) != fold(shown["title"])
        return question if is_renamed else replace(question, key=stored.key)


def _line(label: str) -> str:
    return " ".join(label.split())


def _parts(question: Question) -> dict[str, Any]:
    options = "\n".join(_line(option.label) for option in question.options)
    return {"title": question.title, "prompt": question.prompt, "options": options, "ordinal": question.ordinal}


@login_required
def questions_page(request: HttpRequest, task_id: int) -> HttpResponse:
    lead, task = led_task(request, task_id)
    if task.kind != CHOICE.key:
        raise Http404
    form = QuestionsForm(task, posted(request))
    if form.is_valid():
        with refusals_on(form):
            set_questions(lead, task, form.questions(), form.cleaned_data["version"])
            messages.success(request, gettext("The questions are saved."))
            return redirect("questions" if task.items.exists() else "items", task_id)
    return task_page(request, "annotation/questions.html", task, form=form)
