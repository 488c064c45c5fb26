import json
from collections.abc import Iterable
from typing import Any

from django.utils.translation import gettext
from rest_framework.exceptions import NotAcceptable, ParseError
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.pagination import PageNumberPagination
from rest_framework.parsers import JSONParser
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request

from projects.errors import TooLarge

MAX_JSON_VALUES = 40_000
"""Serializers check every entry of a list before its length, which takes a minute for a body full of them."""


class Pagination(PageNumberPagination):
    page_size = 100
    page_size_query_param = "page_size"
    max_page_size = 1000


class TextOnlyJSONParser(JSONParser):
    """Refuses what is valid JSON but cannot be stored, sent back or checked quickly."""

    def parse(self, *args: Any, **kwargs: Any) -> Any:
        try:
            data = super().parse(*args, **kwargs)
            if _values_in(data) > MAX_JSON_VALUES:
                raise TooLarge("The request holds more than {limit:,} values.", limit=MAX_JSON_VALUES)
            json.dumps(data, ensure_ascii=False).encode()
        except (RecursionError, UnicodeEncodeError):
            raise ParseError(gettext("The JSON is nested too deeply, or holds half of a character.")) from None
        return data


def _values_in(data: Any) -> int:
    """Counts no further than it takes to pass the limit."""
    found = [data]
    for value in found:
        if len(found) > MAX_JSON_VALUES:
            break
        if isinstance(value, list | dict):
            found.extend(value.values() if isinstance(value, dict) else value)
    return len(found)


class Negotiation(DefaultContentNegotiation):
    """Asking a download for `text/csv` or `application/zip` is no error, though the renderers know only JSON."""

    def select_renderer(
        self, request: Request, renderers: Iterable[BaseRenderer], format_suffix: str | None = None
    ) -> tuple[BaseRenderer, str]:
        try:
            return super().select_renderer(request, renderers, format_suffix)
        except NotAcceptable:
            first = next(iter(renderers))
            return first, first.media_type
