"""Accounts of leads, who may create projects. Invited accounts are made in `members`."""

from django.contrib.auth.hashers import make_password
from django.db import transaction

from projects import credentials
from projects.errors import Refusal
from projects.models import NAME_LENGTH, SignInLink, User


def checked_name(name: str) -> str:
    name = name.strip()
    if not 0 < len(name) <= NAME_LENGTH or any(character < " " for character in name):
        raise Refusal("A name must be one line of 1 to {limit} characters.", limit=NAME_LENGTH)
    return name


def lead_account(name: str) -> User:
    username = User.normalize_username(checked_name(name))
    user, _ = User.objects.get_or_create(username=username, defaults={"password": make_password(None)})
    if not user.can_create_projects:
        raise Refusal("“{name}” is an invited account that belongs to one project. Choose another name.", name=name)
    if not user.is_active:
        raise Refusal("The account “{name}” has been deactivated.", name=name)
    return user


def lead_token(name: str) -> str:
    return credentials.issue_token(lead_account(name))


def lead_sign_in_path(name: str) -> str:
    return credentials.issue_link(lead_account(name))


def setup_path() -> str | None:
    """A link that creates the first lead, who also runs the site, for as long as there is none."""
    return None if User.objects.filter(is_superuser=True).exists() else credentials.issue_link(None)


@transaction.atomic
def create_first_lead(link: SignInLink, name: str, password: str) -> User:
    credentials.use_up(link)
    user = lead_account(name)
    user.is_staff = user.is_superuser = True
    user.set_password(password)
    user.save()
    return user


@transaction.atomic
def accept_link(link: SignInLink, password: str) -> User:
    credentials.use_up(link)
    user = User.objects.get(pk=link.user_id or 0)
    if password:
        user.set_password(password)
        user.save(update_fields=["password"])
    return user
