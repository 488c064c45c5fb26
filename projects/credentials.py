"""API tokens and sign-in links. Only their hashes are stored."""

import hashlib
import secrets
from datetime import timedelta

from django.db.models import Q, QuerySet
from django.urls import reverse
from django.utils import timezone

from projects.errors import Refusal
from projects.models import ApiToken, SignInLink, User
from projects.prepared import columns, fetch, instance

LINK_LIFETIME = timedelta(days=7)
TOKEN_OWNER = f"""
SELECT {columns(User, "u")} FROM projects_user u JOIN projects_apitoken ON user_id = u.id
WHERE digest = %s AND is_active
"""


def digest(secret: str) -> str:
    # The secrets are random and long, so a slow hash would add nothing.
    return hashlib.sha256(secret.encode()).hexdigest()


def issue_token(user: User) -> str:
    key = secrets.token_hex(24)
    ApiToken.objects.create(user=user, digest=digest(key), prefix=key[:6])
    return key


def user_with_token(key: str) -> User | None:
    return next((instance(User, row) for row in fetch(TOKEN_OWNER, [digest(key)])), None)


def issue_link(user: User | None) -> str:
    """The path of a new link, which replaces the person's earlier ones."""
    secret = secrets.token_urlsafe(24)
    SignInLink.objects.filter(user=user).delete()
    SignInLink.objects.create(user=user, digest=digest(secret), expires_at=timezone.now() + LINK_LIFETIME)
    return reverse("join" if user else "setup", args=[secret])


def live_links(secret: str) -> QuerySet[SignInLink]:
    return SignInLink.objects.filter(
        Q(user=None) | Q(user__is_active=True), digest=digest(secret), expires_at__gt=timezone.now()
    )


def use_up(link: SignInLink) -> None:
    deleted, _ = SignInLink.objects.filter(pk=link.pk).delete()
    if not deleted:
        raise Refusal("This link has been used already.")
