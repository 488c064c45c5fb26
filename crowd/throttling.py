"""Limits by address. They are short and wide, since a whole lab, or everyone behind a proxy, shares one."""

from typing import Any, cast

from django.http import HttpRequest
from rest_framework.throttling import SimpleRateThrottle

from crowd.models import Study


class StudyThrottle(SimpleRateThrottle):
    def __init__(self, study: Study) -> None:
        super().__init__()
        self.study = study

    def get_cache_key(self, request: Any, view: Any) -> str:
        return f"{self.scope}:{self.study.slug}:{self.get_ident(request)}"

    def allows(self, request: HttpRequest) -> bool:
        return self.allow_request(cast(Any, request), cast(Any, None))


class SignUps(StudyThrottle):
    scope = "study-sign-ups"
    rate = "60/minute"


class IdLookups(StudyThrottle):
    scope = "study-id-lookups"
    rate = "300/minute"
