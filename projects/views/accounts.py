from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.decorators import login_required
from django.contrib.auth.forms import PasswordChangeForm, SetPasswordForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from projects import accounts, credentials
from projects.access import user_of
from projects.errors import Forbidden
from projects.forms import FirstLeadForm, JoinForm, refusals_on
from projects.members import is_participant_account
from projects.models import User
from projects.views.shortcuts import posted


def _signed_in_as(request: HttpRequest, user: User) -> HttpResponse:
    login(request, user, backend="projects.sessions.Backend")
    return redirect("home")


def _dead_link(request: HttpRequest) -> HttpResponse:
    # People bookmark their invitation, so for someone who is signed in it leads to their work.
    if request.user.is_authenticated:
        return redirect("home")
    return render(request, "projects/dead_link.html", status=410)


@never_cache
def setup(request: HttpRequest, secret: str) -> HttpResponse:
    link = credentials.live_links(secret).filter(user=None).first()
    if link is None:
        return _dead_link(request)
    form = FirstLeadForm(posted(request))
    if form.is_valid():
        with refusals_on(form):
            return _signed_in_as(request, accounts.create_first_lead(link, **form.cleaned_data))
    return render(request, "projects/setup.html", {"form": form})


@never_cache
def join(request: HttpRequest, secret: str) -> HttpResponse:
    """Only the button uses the link up: mail and chat programs open links to preview them."""
    link = credentials.live_links(secret).first()
    if link is None or link.user is None:
        return _dead_link(request)
    form = JoinForm(posted(request))
    if is_participant_account(link.user):
        del form.fields["password"]
    if form.is_valid():
        with refusals_on(form):
            return _signed_in_as(request, accounts.accept_link(link, form.cleaned_data.get("password", "")))
    member = link.user.memberships.filter(project=link.user.home_project).first()
    return render(request, "projects/join.html", {"form": form, "account": link.user, "member": member})


@login_required
@never_cache
def account(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    if is_participant_account(user):
        if posted(request) is not None:
            raise Forbidden("A study participant has no password and no API tokens.")
        return render(request, "crowd/account.html")
    form_class = PasswordChangeForm if user.has_usable_password() else SetPasswordForm
    form = form_class(user, posted(request, "password"))
    form.fields["new_password1"].help_text = _("At least 8 characters.")
    if form.is_valid():
        update_session_auth_hash(request, form.save())
        messages.success(request, _("Your password is set."))
        return redirect("account")
    new_token = credentials.issue_token(user) if posted(request, "token") else None
    context = {"form": form, "new_token": new_token, "tokens": user.tokens.order_by("-pk")}
    return render(request, "projects/account.html", context)


@login_required
@require_POST
def revoke_token(request: HttpRequest, token_id: int) -> HttpResponse:
    get_object_or_404(user_of(request).tokens, pk=token_id).delete()
    messages.success(request, _("The token no longer works."))
    return redirect("account")
