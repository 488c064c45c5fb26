from typing import Any

from django.conf import settings
from django.core.exceptions import RequestDataTooBig, TooManyFieldsSent
from django.http import Http404
from django.utils.translation import gettext
from rest_framework.exceptions import AuthenticationFailed, NotAuthenticated, NotFound, Throttled
from rest_framework.response import Response
from rest_framework.throttling import AnonRateThrottle
from rest_framework.views import exception_handler

from projects.errors import Refusal, TooLarge
from projects.middleware import status_of, too_large


def handle(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, TooManyFieldsSent):
        error = TooLarge("The request holds more than {limit:,} values.", limit=settings.DATA_UPLOAD_MAX_NUMBER_FIELDS)
    if isinstance(error, RequestDataTooBig):
        error = too_large(settings.DATA_UPLOAD_MAX_MEMORY_SIZE)
    if isinstance(error, Refusal):
        return Response({"detail": error.render(gettext)}, status=status_of(error))
    if isinstance(error, NotAuthenticated | AuthenticationFailed):
        # DRF turns a stranger away before it consults its throttles.
        throttle = AnonRateThrottle()
        if not throttle.allow_request(context["request"], context["view"]):
            error = Throttled(throttle.wait())
    # Django's own message names the model that was missed, which tells an outsider that the object exists.
    return exception_handler(NotFound() if isinstance(error, Http404) else error, context)
