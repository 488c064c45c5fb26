from typing import Any

from django import forms
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from annotation.access import led_task
from annotation.kinds import SALIENCE
from annotation.phrasing import Phrasing
from annotation.predicates import phrasings_of
from annotation.views.shortcuts import task_page
from candidates import job_kinds
from candidates.knowledge.dumps import CONCEPTNET
from candidates.knowledge.importing import languages_of, remove_file, start_edges
from candidates.knowledge.phrasings import template_for
from candidates.knowledge.selection import MIN_WEIGHT, TRIPLES, WEIGHT_STEPS
from candidates.standing import items_from
from candidates.views.steps import SourceForm, count_field, jobs_of_page, stages, start_posted
from projects.errors import Conflict
from projects.text import fold
from projects.views.shortcuts import posted


class DumpForm(SourceForm):
    action = "upload"
    formats = _("ConceptNet's assertions or ATOMIC's tuples, as published. Up to {size} MB, and it may be gzipped.")


class EdgesForm(forms.Form):
    relations = forms.MultipleChoiceField(error_messages={"required": _("Tick at least one relation.")})
    min_weight = forms.FloatField(
        label=_("Least weight"), initial=MIN_WEIGHT, help_text=_("A usual source gives 1. The heaviest come first.")
    )
    count = count_field(_("Triples to add"), TRIPLES)

    def __init__(self, data: QueryDict | None, groups: list[dict[str, Any]]) -> None:
        super().__init__(data)
        self.fields["relations"].choices = [(group["relation"],) * 2 for group in groups]  # type: ignore[attr-defined]


@login_required
def knowledge_page(request: HttpRequest, task_id: int) -> HttpResponse:
    lead, task = led_task(request, task_id)
    upload = DumpForm(request)
    if job := start_posted(lead, task, {job_kinds.SURVEY: upload}):
        return redirect(job)
    files = list(task.project.knowledge_files.order_by("-pk").defer("groups"))
    file = next((each for each in files if str(each.pk) == request.GET.get("file")), None)
    if file is None and (posted(request, "remove") or posted(request, "add")):
        raise Conflict("The uploaded file is no longer kept. Upload it again.")
    file = file or next(iter(files), None)
    shown = {"upload": upload, "files": files, "file": file, "jobs": jobs_of_page(task, "knowledge")}
    if file is None:
        return task_page(request, "candidates/knowledge.html", task, stage=stages(upload=False, choice=False), **shown)
    if posted(request, "remove"):
        remove_file(lead, file)
        return redirect("knowledge", task_id)

    languages = languages_of(file)
    language = next(each for each in (request.GET.get("language"), "en", *languages) if each in languages)
    groups = [group for group in file.groups if group["language"] == language]
    form = EdgesForm(posted(request, "add"), groups)
    if form.is_valid():
        return redirect(start_edges(lead, task, file, language=language, **form.cleaned_data))
    own, taken = phrasings_of(task), items_from(task, SALIENCE, file.format)
    for group in groups:
        phrasing = own.get(fold(group["relation"])) or Phrasing(template_for(group["relation"], language))
        group["sentence"] = phrasing.sentence({**group["example"], "predicate": group["relation"]})
    return task_page(
        request,
        "candidates/knowledge.html",
        task,
        **shown,
        form=form,
        languages=list(languages.items()),
        language=language,
        groups=groups,
        unusable=list(file.unusable.items()),
        weights=WEIGHT_STEPS if file.format == CONCEPTNET else (),
        taken=taken,
        stage=stages(upload=True, choice=taken),
    )
