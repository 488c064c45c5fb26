import io
from collections.abc import Sequence
from typing import Any

from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import FileResponse, HttpRequest, QueryDict


def posted(request: HttpRequest, action: str | None = None) -> QueryDict | None:
    """The data for a form. On a page with several forms, each one's button names its action."""
    if request.method == "POST" and action in (None, request.POST.get("action")):
        return request.POST
    return None


def page_of(request: HttpRequest, rows: QuerySet[Any] | Sequence[Any]) -> Page[Any]:
    return Paginator(rows, 50).get_page(request.GET.get("page"))


def attachment(content: bytes, name: str) -> FileResponse:
    return FileResponse(io.BytesIO(content), as_attachment=True, filename=name)


def id_in(text: str) -> int:
    """0, which no row has, for text that is no id."""
    return int(text) if text.isdecimal() and len(text) < 19 else 0
