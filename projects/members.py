"""Projects, and the people in them."""

from collections.abc import Sequence
from itertools import count

from django.contrib.auth.hashers import make_password
from django.db import IntegrityError, transaction
from django.dispatch import Signal
from django.utils import timezone

from projects import credentials
from projects.access import require_lead
from projects.accounts import checked_name
from projects.audit import log_action
from projects.database import lock_until_commit
from projects.errors import Forbidden, Refusal
from projects.models import NAME_LENGTH, AuditEntry, Membership, Project, User
from projects.text import fold

member_removed = Signal()
"""Sent with `member`, inside the transaction, so that the apps above can free what the person held."""


@transaction.atomic
def create_project(user: User, name: str, *, is_demo: bool = False) -> Membership:
    if not user.can_create_projects:
        raise Forbidden("An invited account cannot create projects.")
    project = Project.objects.create(name=name, is_demo=is_demo)
    lead = join(project, user, user.username, Membership.Role.LEAD)
    log_action(lead, "Created the project")
    return lead


def join(project: Project, user: User | None, name: str, role: str, *, is_simulated: bool = False) -> Membership:
    try:
        with transaction.atomic():
            return Membership.objects.create(
                project=project, user=user, name=name, folded_name=fold(name), role=role, is_simulated=is_simulated
            )
    except IntegrityError:
        raise Refusal("This project has or had a member called “{name}”.", name=name) from None


def imported_members(project: Project, names: Sequence[str]) -> dict[str, Membership]:
    """The member for each worker of a file of judgments. Those that the project lacks are not saved yet.

    They have no account, and are never someone who has one: a name that is taken gets a suffix.
    """
    lock_until_commit(f"imported members {project.pk}")
    everyone = list(project.members.all())
    imported = [member for member in everyone if member.is_imported and not member.removed_at]
    known = {member.name_elsewhere: member for member in imported}
    # Our own export calls them by the name that they have here.
    asked = set(names)
    known = {member.name: member for member in imported if member.name_elsewhere not in asked} | known
    taken, plain = {member.folded_name for member in everyone}, {fold(name) for name in names}
    for name in (name for name in names if name not in known):
        suffixed = (f"{name[: NAME_LENGTH - 20]} (imported{f' {n}' if n > 1 else ''})" for n in count(1))
        free = (each for each in suffixed if fold(each) not in taken and fold(each) not in plain)
        here = next(free) if fold(name) in taken else name
        taken.add(fold(here))
        known[name] = Membership(
            project=project, name=here, folded_name=fold(here), name_elsewhere=name, role=Membership.Role.IMPORTED
        )
    return {name: known[name] for name in names}


def invited_username(member: Membership) -> str:
    return User.normalize_username(f"{member.name}@{member.project_id}")[-150:]


def is_participant_account(user: User) -> bool:
    """A study link opens such an account, so it gets no password or token that would outlast the link."""
    return user.memberships.filter(role=Membership.Role.PARTICIPANT).exists()


@transaction.atomic
def invite(lead: Membership, name: str, role: str) -> tuple[Membership, str]:
    """A member with a new account that belongs to this project only, and the path of their sign-in link."""
    require_lead(lead)
    member = join(lead.project, None, checked_name(name), role)
    username = invited_username(member)
    member.user, created = User.objects.get_or_create(
        username=username, defaults={"home_project": lead.project, "password": make_password(None)}
    )
    if not created:
        raise Refusal("The sign-in name “{name}” is taken. Choose another name.", name=username)
    member.save(update_fields=["user"])
    log_action(lead, "Invited {name} as {role}", name=member.name, role=role)
    return member, credentials.issue_link(member.user)


@transaction.atomic
def add_existing_lead(lead: Membership, username: str) -> Membership:
    require_lead(lead)
    user = User.objects.filter(username=User.normalize_username(username), home_project=None, is_active=True).first()
    if user is None:
        raise Refusal("No lead's account is called “{name}”.", name=username)
    log_action(lead, "Added {name} as a lead", name=user.username)
    return join(lead.project, user, user.username, Membership.Role.LEAD)


def invited_account(lead: Membership, member: Membership) -> User:
    """A lead controls only the accounts that reach nothing but her own project."""
    require_lead(lead)
    if member.user is None or member.user.home_project_id != lead.project_id or member.removed_at:
        raise Refusal("{name} has no invited account in this project.", name=member.name)
    return member.user


@transaction.atomic
def renew_link(lead: Membership, member: Membership) -> str:
    user = invited_account(lead, member)
    log_action(lead, "Made a new sign-in link for {name}", name=member.name)
    return credentials.issue_link(user)


@transaction.atomic
def revoke_access(lead: Membership, member: Membership) -> None:
    """End an invited person's tokens, links, password and browser sessions."""
    user = invited_account(lead, member)
    if member.is_participant:
        raise Refusal("The study link would let {name} in again. Remove them instead.", name=member.name)
    _forget_credentials(user)
    log_action(lead, "Revoked the tokens, links and sessions of {name}", name=member.name)


@transaction.atomic
def remove_member(lead: Membership, member: Membership) -> None:
    require_lead(lead)
    if member.is_imported:
        raise Refusal(
            "{name} is imported, and has no access to end. Set their judgments aside instead.", name=member.name
        )
    lock_until_commit(f"members {lead.project_id}")
    if not lead.project.members.leads().exclude(pk=member.pk).exists():
        raise Refusal("A project needs a lead. Add another before removing this one.")
    if leave(member):
        log_action(lead, "Removed {name}", name=member.name)


@transaction.atomic
def restore_member(lead: Membership, member: Membership) -> None:
    require_lead(lead)
    if member.user is None and not member.is_simulated:
        raise Refusal("The account of {name} has been deleted.", name=member.name)
    Membership.objects.filter(pk=member.pk).update(removed_at=None)
    log_action(lead, "Brought back {name}", name=member.name)


@transaction.atomic
def remove_everywhere(administrator: User, user: User) -> None:
    for member in user.memberships.active():
        leave(member)
        AuditEntry.objects.create(
            project=member.project, actor=administrator.username, message="Removed {name}", values={"name": member.name}
        )


def leave(member: Membership) -> bool:
    """End a membership and free what it held, inside the caller's transaction. False if it had ended before."""
    if not Membership.objects.active().filter(pk=member.pk).update(removed_at=timezone.now(), name_elsewhere=""):
        return False
    if member.user and member.user.home_project_id:
        _forget_credentials(member.user)
    member_removed.send(Membership, member=member)
    return True


def _forget_credentials(user: User) -> None:
    user.tokens.all().delete()
    user.links.all().delete()
    # Sessions are signed with the password's hash, so a new one ends them.
    user.set_unusable_password()
    user.save(update_fields=["password"])
