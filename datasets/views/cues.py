from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from annotation.access import led_task
from annotation.models import Task
from annotation.views.shortcuts import task_page
from datasets.cue_audits import start_cue_audit
from datasets.job_kinds import CUE_AUDIT
from datasets.models import CueAudit
from projects.charts import Axis, Bar, BarChart, Mark

SHOWN = 20
EARLIER_AUDITS = 10


@login_required
def cue_audit(request: HttpRequest, task_id: int) -> HttpResponse:
    lead, task = led_task(request, task_id)
    if request.method == "POST":
        start_cue_audit(lead, task)
        return redirect("cues", task.pk)
    audits = task.cue_audits.order_by("-pk")
    context: dict[str, Any] = {
        "jobs": task.project.jobs.needing_attention(CUE_AUDIT.key).filter(params__task=task.pk),
        "history": [_with_highest(audit) for audit in audits[:EARLIER_AUDITS]],
    }
    if context["history"]:
        context |= _shown(task, context["history"][0])
    return task_page(request, "datasets/cues.html", task, **context)


def _with_highest(audit: CueAudit) -> dict[str, Any]:
    highest = max((audit.result["highest_coverage"] or {}).values(), default=None)
    return {**audit.result, "highest": highest, "created_at": audit.created_at}


def _shown(task: Task, audit: dict[str, Any]) -> dict[str, Any]:
    target = task.spec.question(task.spec.target).translated(_)
    kinds = {"word": _("word"), "bigram": _("bigram"), "character": _("character")}
    lists = {
        name: [
            cue | {"label": target.label_of(cue["label"]), "kind": kinds[cue["kind"]]} for cue in audit[name][:SHOWN]
        ]
        for name in ("cues", "skewed")
    }
    return {"audit": audit | lists, "chart": _chart(audit) if audit["partial_input"] else None}


def _chart(audit: dict[str, Any]) -> BarChart:
    names = {
        ("subject", "seen"): _("Subject, random folds"),
        ("subject", "unseen"): _("Subject, new subjects"),
        ("object", "seen"): _("Object, random folds"),
        ("object", "unseen"): _("Object, new objects"),
    }
    bars = []
    for (side, concepts), name in names.items():
        score = audit["partial_input"][side][concepts]
        note = _(score["reason"]) if score["reason"] else _("accuracy {share:.0%}").format(share=score["accuracy"])
        bars.append(Bar(name, score["auc"], note=note))
    axis = Axis("AUC", include=(1,))
    return BarChart(_("AUC of a model that sees one concept"), bars, axis, [Mark(0.5, _("Chance"))])
