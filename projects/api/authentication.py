from typing import Any

from django.utils.translation import gettext as _
from drf_spectacular.authentication import TokenScheme
from rest_framework import authentication, exceptions

from projects.credentials import user_with_token
from projects.models import User


class TokenAuthentication(authentication.TokenAuthentication):
    def authenticate_credentials(self, key: str) -> tuple[User, Any]:
        user = user_with_token(key)
        if user is None:
            raise exceptions.AuthenticationFailed(_("This token is unknown or has been revoked."))
        return user, None


class HashedTokenScheme(TokenScheme):
    target_class = "projects.api.authentication.TokenAuthentication"
