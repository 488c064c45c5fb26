from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db import transaction
from django.db.models import Case, When
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from projects import members
from projects.access import lead_of, led_member
from projects.credentials import LINK_LIFETIME
from projects.forms import ExistingLeadForm, InvitationForm, refusals_on
from projects.links import is_local, shareable_url
from projects.models import Membership
from projects.views.shortcuts import page_of, posted


def _show_links(request: HttpRequest, lead: Membership, paths: list[tuple[Membership, str]]) -> HttpResponse:
    links = [(member, shareable_url(request, path)) for member, path in paths]
    context = {
        "project": lead.project,
        "section": "people",
        "links": links,
        "days": LINK_LIFETIME.days,
        "is_local": is_local(links[0][1]),
    }
    return render(request, "projects/links.html", context)


@login_required
@never_cache
def people(request: HttpRequest, project_id: int) -> HttpResponse:
    lead = lead_of(request, project_id)
    invitation = InvitationForm(posted(request, "invite"))
    if invitation.is_valid():
        with refusals_on(invitation), transaction.atomic():
            names, role = invitation.cleaned_data["names"], invitation.cleaned_data["role"]
            return _show_links(request, lead, [members.invite(lead, name, role) for name in names])
    existing = ExistingLeadForm(posted(request, "add"))
    if existing.is_valid():
        with refusals_on(existing):
            members.add_existing_lead(lead, existing.cleaned_data["username"])
            return redirect("people", project_id)
    team_first = Case(
        When(role=Membership.Role.IMPORTED, then=2), When(role=Membership.Role.PARTICIPANT, then=1), default=0
    )
    order = (team_first, "-removed_at", "-role", "folded_name")
    everyone = lead.project.members.select_related("user").order_by(*order)
    context = {"project": lead.project, "page": page_of(request, everyone), "form": invitation, "existing": existing}
    return render(request, "projects/people.html", context)


@login_required
@require_POST
@never_cache
def change_member(request: HttpRequest, project_id: int, member_id: int) -> HttpResponse:
    lead, member = led_member(request, project_id, member_id)
    match request.POST.get("action"):
        case "link":
            return _show_links(request, lead, [(member, members.renew_link(lead, member))])
        case "revoke":
            members.revoke_access(lead, member)
            news = _("{name} is signed out everywhere, and needs a new link.")
        case "remove":
            members.remove_member(lead, member)
            news = _("{name} is removed. Their judgments are kept.")
        case "restore":
            members.restore_member(lead, member)
            news = _("{name} is back. An invited person needs a new link.")
        case _:
            raise Http404
    messages.success(request, news.format(name=member.name))
    return redirect("home") if member == lead else redirect("people", project_id)


@login_required
def audit_log(request: HttpRequest, project_id: int) -> HttpResponse:
    project = lead_of(request, project_id).project
    page = page_of(request, project.audit_entries.order_by("-pk"))
    return render(request, "projects/audit_log.html", {"project": project, "page": page})
