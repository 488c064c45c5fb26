from django import forms
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from annotation.access import led_task
from annotation.kinds import ELICITATION, LANDMARKS, PLAUSIBILITY
from annotation.views.shortcuts import task_page
from candidates import job_kinds
from candidates.events.building import EVENTS, MAX_SEED
from candidates.events.vocabulary import MAX_WORDS, NOUNS, THRESHOLD, VERBS, choose_vocabulary
from candidates.standing import items_from, workload
from candidates.steps import existing_task
from candidates.views.steps import SourceForm, count_field, jobs_of_page, stages, start_posted
from datasets.releasing.options import JOINED_EVENTS
from projects.jobs.kinds import JobKind
from projects.views.shortcuts import posted

USUAL_VOCABULARY = {"threshold": THRESHOLD, "verbs": VERBS, "nouns": NOUNS}


class RatingsForm(SourceForm):
    action = "ratings"
    formats = _("A table with the columns word, concreteness and pos (the part of speech). It replaces the last one.")


class VocabularyForm(forms.Form):
    threshold = forms.FloatField(label=_("Least concreteness"))
    verbs = forms.IntegerField(label=_("Verbs, at most"), min_value=1, max_value=MAX_WORDS)
    nouns = forms.IntegerField(label=_("Nouns, at most"), min_value=0, max_value=MAX_WORDS)
    without = forms.Field(widget=forms.MultipleHiddenInput, required=False)

    def clean_without(self) -> list[str]:
        return [word for word in self.cleaned_data["without"] or [] if "\0" not in word]


class JoiningForm(forms.Form):
    count = count_field(_("Events to add"), EVENTS)
    seed = forms.IntegerField(
        label=_("Seed"), initial=0, min_value=0, max_value=MAX_SEED, help_text=_("The same seed gives the same events.")
    )
    only_vocabulary = forms.BooleanField(
        label=_("Use only the vocabulary's nouns"),
        help_text=_("Then every noun of an event is one that the landmark task places."),
        required=False,
    )


@login_required
def events_page(request: HttpRequest, task_id: int) -> HttpResponse:
    lead, task = led_task(request, task_id)
    ratings, joining = RatingsForm(request), JoiningForm(posted(request, "join"))
    vocabulary = VocabularyForm(posted(request, "vocabulary") or posted(request, "preview") or USUAL_VOCABULARY)
    steps: dict[JobKind, forms.Form] = {job_kinds.RATINGS: ratings, job_kinds.EVENTS: joining}
    if posted(request, "vocabulary"):
        steps[job_kinds.VOCABULARY] = vocabulary
    if job := start_posted(lead, task, steps):
        return redirect(job)

    words = task.project.rated_words.count()
    preview = choose_vocabulary(task.project_id, **vocabulary.cleaned_data) if vocabulary.is_valid() else (None, None)
    elicitation, plausibility = workload(task, ELICITATION), workload(task, PLAUSIBILITY)
    events = items_from(task, PLAUSIBILITY, JOINED_EVENTS)
    has_verbs = elicitation and elicitation.items
    stage = stages(
        ratings=words or has_verbs,
        vocabulary=has_verbs,
        writing=elicitation and elicitation.finished,
        joining=events,
        voting=events and plausibility and plausibility.finished == plausibility.items,
    )
    return task_page(
        request,
        "candidates/events.html",
        task,
        forms={"ratings": ratings, "vocabulary": vocabulary, "joining": joining},
        words=words,
        verbs=preview[0],
        nouns=preview[1],
        elicitation=elicitation,
        plausibility=plausibility,
        landmarks=existing_task(task, LANDMARKS),
        events=events,
        stage=stage,
        jobs=jobs_of_page(task, "events"),
    )
