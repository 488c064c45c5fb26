from typing import Any

from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, QueryDict


def posted(request: HttpRequest, action: str | None = None) -> QueryDict | None:
    """The data for a form. On a page with several forms, each one's button names its action."""
    if request.method == "POST" and action in (None, request.POST.get("action")):
        return request.POST
    return None


def page_of(request: HttpRequest, rows: QuerySet[Any]) -> Page[Any]:
    return Paginator(rows, 50).get_page(request.GET.get("page"))
