import re
from collections.abc import Container
from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from annotation import attributes
from annotation.access import led_task
from annotation.kinds import LANDMARKS, Question
from annotation.kinds.landmarks import SUGGESTED_ATTRIBUTES
from annotation.views.shortcuts import task_page
from projects.forms import refusals_on
from projects.views.shortcuts import posted


class AttributeForm(forms.Form):
    title = forms.CharField(label=_("Name"), max_length=60)
    prompt = forms.CharField(label=_("Question"), max_length=500, help_text=_("{noun} stands for the noun."))
    landmarks = forms.CharField(label=_("Landmarks"), max_length=500, help_text=_("From least to most, with commas."))
    between = forms.TypedChoiceField(
        label=_("A noun is placed"),
        choices=[(0, _("at the nearest landmark")), (1, _("between landmarks"))],
        coerce=lambda choice: choice == "1",
    )

    def __init__(self, data: Any, was: Question | None, prefix: str) -> None:
        shown = was.translated(gettext) if was else None
        initial = shown and {
            "title": shown.title,
            "prompt": shown.prompt,
            "landmarks": ", ".join(each.label for each in shown.named),
            "between": int(bool(shown.bounds)),
        }
        super().__init__(data, initial=initial or {"prompt": gettext("Which is {noun} most like?")}, prefix=prefix)
        self.was = was

    def scale(self) -> Question:
        data = self.cleaned_data
        labels = [label.strip() for label in re.split("[,，、]", data["landmarks"]) if label.strip()]
        return attributes.scale_of(data["title"], data["prompt"], labels, between=data["between"], was=self.was)


def suggestions_beside(asked: Container[str]) -> dict[str, Question]:
    """The suggested attributes whose keys are not `asked`, by the action of their buttons."""
    return {f"suggest-{each.key}": each for each in SUGGESTED_ATTRIBUTES if each.key not in asked}


@login_required
def attribute_list(request: HttpRequest, task_id: int) -> HttpResponse:
    lead, task = led_task(request, task_id)
    if task.kind != LANDMARKS.key:
        raise Http404
    asked = {question.key for member in attributes.family_of(task) for question in member.questions}
    suggested = suggestions_beside(asked)
    new = AttributeForm(posted(request, "add"), None, "new")
    chosen = suggested.get(request.POST.get("action", ""))
    if chosen or new.is_valid():
        with refusals_on(new if new.is_bound else None):
            asking = attributes.add_attribute(lead, task, chosen or new.scale())
            if asking != task:
                messages.success(
                    request, gettext("The nouns have answers already, so this new task asks only the new attribute.")
                )
            return redirect("attributes", asking.pk)

    rows = []
    for question, shown in zip(task.questions, task.shown_questions, strict=True):
        form = AttributeForm(posted(request, f"save-{question.key}"), question, f"old-{question.key}")
        if form.is_valid() or posted(request, f"remove-{question.key}"):
            with refusals_on(form if form.is_bound else None):
                attributes.change_attribute(lead, task, question.key, form.scale() if form.is_bound else None)
                return redirect("attributes", task_id)
        rows.append((shown, form, attributes.is_in_use(task, question.key)))
    suggestions = {action: each.translated(gettext) for action, each in suggested.items()}
    return task_page(request, "annotation/attributes.html", task, rows=rows, form=new, suggestions=suggestions)
