from typing import Any

from django import forms
from django.contrib.auth.decorators import login_required
from django.contrib.humanize.templatetags.humanize import intcomma
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from annotation.access import led_task
from annotation.kinds import RELATION, SALIENCE
from annotation.views.shortcuts import task_page
from candidates import job_kinds
from candidates.mining.files import MAX_TYPE_LENGTH
from candidates.mining.proposals import LOWEST_SCORE, MOST_SENTENCES_TO_READ, SENTENCES_TO_READ, overview_of_proposals
from candidates.mining.sentences import PAIRS_TO_SEND, examples_of
from candidates.mining.triples import CONFIRMED, PROPOSED
from candidates.mining.type_pairs import TypePair, last_choice, usual_among
from candidates.standing import items_from, mined_so_far, workload
from candidates.views.steps import SourceForm, count_field, jobs_of_page, stages, start_posted
from projects.jobs.kinds import JOB_KINDS
from projects.views.shortcuts import posted

PAIRS_SHOWN = 8


class ConceptsForm(SourceForm):
    action = "concepts"
    formats = _("A table with the columns concept and type, or plain text with one concept to a line.")

    type = forms.CharField(
        label=_("Type, if the file names none"),
        help_text=_("audience, event, category, or a type of your own."),
        max_length=MAX_TYPE_LENGTH,
        required=False,
    )


class TextForm(SourceForm):
    action = "text"
    formats = _("Plain text with a title or paragraph to a line, or a table. Up to {size} MB, and it may be gzipped.")

    column = forms.CharField(
        label=_("Column, if it is a table"),
        help_text=_("Not needed if its heading is text, title or sentence."),
        max_length=200,
        required=False,
    )


class RemovalForm(forms.Form):
    type = forms.CharField(required=False, max_length=MAX_TYPE_LENGTH)
    text_file = forms.IntegerField(required=False)


class SendingForm(forms.Form):
    types = forms.TypedMultipleChoiceField(
        label=_("Pairs of types, as subject → object"),
        help_text=_("The order matters: annotators choose among sentences such as “subject requires object”."),
        coerce=lambda value: value.split("\t"),
        widget=forms.CheckboxSelectMultiple(attrs={"class": "columns"}),
    )
    count = count_field(_("Pairs to send"), PAIRS_TO_SEND)

    def __init__(self, data: QueryDict | None, type_pairs: list[dict[str, Any]], chosen: list[TypePair]) -> None:
        ticked = chosen or usual_among([each["types"] for each in type_pairs])
        super().__init__(data, initial={"types": ["\t".join(types) for types in ticked]})
        self.fields["types"].choices = [  # type: ignore[attr-defined]
            ("\t".join(types), gettext("{0} → {1} ({2})").format(*types, intcomma(each["pairs"])))
            for each in type_pairs
            for types in dict.fromkeys([each["types"], each["types"][::-1]])
        ]


class ReadingForm(forms.Form):
    count = forms.IntegerField(
        label=_("Sentences to read"),
        help_text=_("At most, those of the most frequent pairs first."),
        initial=SENTENCES_TO_READ,
        min_value=1,
        max_value=MOST_SENTENCES_TO_READ,
    )


class AcceptanceForm(forms.Form):
    min_score = forms.FloatField(label=_("Lowest score to accept"), initial=LOWEST_SCORE, min_value=0, max_value=1)


@login_required
def mining_page(request: HttpRequest, task_id: int) -> HttpResponse:
    lead, task = led_task(request, task_id)
    mined = mined_so_far(task.project_id)
    concepts, text = ConceptsForm(request), TextForm(request)
    sending = SendingForm(posted(request, "send"), mined["type_pairs"], last_choice(task.project_id))
    reading = ReadingForm(posted(request, "read"), auto_id="read_%s")
    accepting = AcceptanceForm(posted(request, "accept"))
    steps = {
        job_kinds.CONCEPTS: concepts,
        job_kinds.TEXT: text,
        job_kinds.REMOVAL: RemovalForm(posted(request, "remove")),
        job_kinds.SENTENCES: sending,
        job_kinds.CONFIRMED: forms.Form(posted(request, "confirm")),
        JOB_KINDS[job_kinds.READING_KEY]: reading,
        job_kinds.ACCEPTED: accepting,
    }
    if job := start_posted(lead, task, steps):
        return redirect(job)

    top = list(task.project.pairs.order_by("pk")[:PAIRS_SHOWN])
    relation, triples = workload(task, RELATION), items_from(task, SALIENCE, CONFIRMED)
    totals = {
        "concepts": sum(each["concepts"] for each in mined["types"]),
        "sentences": sum(each["new_sentences"] for each in mined["files"]),
        "pairs": sum(each["pairs"] for each in mined["type_pairs"]),
        "triples": triples,
        "accepted": items_from(task, SALIENCE, PROPOSED),
    }
    stage = stages(
        concepts=mined["types"],
        text=mined["files"],
        sending=relation and relation.items,
        answering=relation and relation.finished,
        triples=triples,
        proposals=totals["accepted"],
    )
    return task_page(
        request,
        "candidates/mining.html",
        task,
        **mined,
        forms={"concepts": concepts, "text": text, "sending": sending, "reading": reading, "accepting": accepting},
        proposals=overview_of_proposals(task.project_id),
        top=list(zip(top, examples_of(top), strict=True)),
        relation=relation,
        totals=totals,
        stage=stage,
        jobs=jobs_of_page(task, "mining"),
    )
