"""The study link's pages, which need no account."""

from django.contrib.auth import login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from crowd import consent, enrolment
from crowd.forms import IdForm
from crowd.links import arrival_of
from crowd.models import Participant, Study
from crowd.throttling import IdLookups, SignUps
from projects.credentials import digest
from projects.errors import Conflict, Refusal
from projects.members import is_participant_account
from projects.middleware import status_of
from projects.views.shortcuts import posted


def _linked_study(slug: str) -> Study:
    return get_object_or_404(Study.objects.select_related("task"), slug=slug)


@never_cache
def entry(request: HttpRequest, slug: str) -> HttpResponse:
    study = _linked_study(slug)
    if request.user.is_authenticated and not is_participant_account(request.user):
        context = {"study": study, "consent_text": consent.as_shown(study.consent_text)}
        return render(request, "crowd/signed_in.html", context)
    arrival = arrival_of(request)
    form = IdForm({"participant": arrival.outside_id})
    id_is_in_link = form.is_valid()
    if not id_is_in_link:
        form = IdForm(posted(request))
    try:
        if form.is_valid() and (response := _enter(request, study, form.cleaned_data["participant"])):
            return response
    except Conflict as conflict:
        return _consent_page(request, study, form, id_is_in_link, conflict)
    except Refusal as refusal:
        return _turned_away(request, study, refusal.render(_), status_of(refusal))
    return _consent_page(request, study, form, id_is_in_link)


def _enter(request: HttpRequest, study: Study, outside_id: str) -> HttpResponse | None:
    """None for a newcomer who has yet to agree."""
    session_id = arrival_of(request).session_id
    if not IdLookups(study).allows(request):
        return _too_many(request, study)
    if known := enrolment.returning(study, outside_id, session_id):
        return _signed_in_as(request, known)
    if not posted(request, "agree"):
        return None
    text = consent.as_shown(study.consent_text)
    if request.POST.get("consent") != digest(text):
        raise Conflict("The text has changed since you opened this page. Please read it again.")
    if not SignUps(study).allows(request):
        return _too_many(request, study)
    return _signed_in_as(request, enrolment.enrol(study, outside_id, session_id, text))


def _signed_in_as(request: HttpRequest, participant: Participant) -> HttpResponse:
    # Signing in again would change the CSRF token under a desk that is open in another tab.
    if request.user != participant.member.user:
        login(request, participant.member.user, backend="projects.sessions.Backend")
    return redirect("study-finish" if participant.completed_at else "desk", participant.study.task_id)


def _consent_page(
    request: HttpRequest, study: Study, form: IdForm, id_is_in_link: bool, conflict: Conflict | None = None
) -> HttpResponse:
    text, obstacle, arrival = (
        consent.as_shown(study.consent_text),
        enrolment.obstacle_to_entry(study),
        arrival_of(request),
    )
    context = {
        "study": study,
        "consent_text": text,
        "consent_digest": digest(text),
        "has_test": study.task.items.bank().exists(),
        "form": None if id_is_in_link else form,
        "outside_id": arrival.outside_id,
        "link_is_faulty": not id_is_in_link and (arrival.has_placeholder or bool(arrival.outside_id)),
        "obstacle": obstacle and obstacle.render(_),
        "conflict": conflict and conflict.render(_),
        "begun": study.participants.filter(member__user=request.user.pk).first() if request.user.pk else None,
    }
    template = "crowd/no_entry.html" if obstacle else "crowd/consent.html"
    return render(request, template, context, status=409 if conflict else 200)


def _turned_away(request: HttpRequest, study: Study, detail: str, status: int) -> HttpResponse:
    return render(request, "crowd/no_entry.html", {"study": study, "obstacle": detail}, status=status)


def _too_many(request: HttpRequest, study: Study) -> HttpResponse:
    detail = _("Many people are arriving from your network at once. Wait a minute, then reload this page.")
    response = _turned_away(request, study, detail, 429)
    response["Retry-After"] = "60"
    return response


@require_safe
@never_cache
def decline(request: HttpRequest, slug: str) -> HttpResponse:
    """Reached by a link: the policy `form-action 'self'` stops a form's reply from redirecting to another site."""
    study = _linked_study(slug)
    if study.declined_url:
        return redirect(study.declined_url)
    return render(request, "crowd/declined.html", {"exit": study.declined_exit})
