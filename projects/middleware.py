import codecs
import logging
from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.core.exceptions import TooManyFieldsSent
from django.core.handlers.wsgi import WSGIRequest
from django.db import OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.translation import gettext

from projects.errors import Conflict, Forbidden, Refusal, TooLarge
from projects.tables.limits import MAX_BYTES, MEGABYTE

logger = logging.getLogger(__name__)

STATUS = {Forbidden: 403, Conflict: 409, TooLarge: 413}
# Django decodes with any codec that a request names, though some give halves of characters.
CHARSETS = {"utf-8", "ascii", "iso8859-1"}
UNDECODABLE = "bsee.undecodable"


def status_of(refusal: Refusal) -> int:
    return STATUS.get(type(refusal), 400)


def too_large(limit: int) -> TooLarge:
    return TooLarge("That is more than the limit of {limit:.3g} MB.", limit=limit / MEGABYTE)


class Request(WSGIRequest):
    """Django applies the Content-Type while it builds a request, where no middleware could answer a failure."""

    def __init__(self, environ: dict[str, Any]) -> None:
        try:
            super().__init__(environ)
        except (LookupError, ValueError, TooManyFieldsSent):
            super().__init__(environ | {"CONTENT_TYPE": "", UNDECODABLE: True})


class RefusalMiddleware:
    """Refuses an oversized or undecodable request before it is read, and answers a refusal that no view caught."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if UNDECODABLE in request.META or codecs.lookup(request.encoding or "utf-8").name not in CHARSETS:
            request.encoding = "utf-8"
            return self.answer(request, Refusal("Send the request in UTF-8."))
        length = request.META.get("CONTENT_LENGTH", "")
        if not length and "HTTP_TRANSFER_ENCODING" in request.META:
            return self.answer(request, Refusal("Send the request with a Content-Length, not in chunks."))
        limit = MAX_BYTES if request.content_type == "multipart/form-data" else settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        form_overhead = 2**16
        if length.isdecimal() and int(length) > limit + form_overhead:
            return self.answer(request, too_large(limit))
        return self.get_response(request)

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if isinstance(exception, OperationalError):
            logger.error("The database failed at %s: %s", request.path, exception)
            detail = gettext("The database is not answering.")
            if request.path.startswith("/api/"):
                return JsonResponse({"detail": detail}, status=503, headers={"Retry-After": "2"})
            return HttpResponse(render_to_string("500.html"), status=503, headers={"Retry-After": "2"})
        return self.answer(request, exception) if isinstance(exception, Refusal) else None

    @staticmethod
    def answer(request: HttpRequest, refusal: Refusal) -> HttpResponse:
        detail = refusal.render(gettext)
        if request.path.startswith("/api/"):
            return JsonResponse({"detail": detail}, status=status_of(refusal))
        return render(request, "refused.html", {"detail": detail}, status=status_of(refusal))
