"""Filters and tags that every template has."""

import re
from typing import Any

from django import template
from django.contrib.humanize.templatetags.humanize import intcomma, naturaltime
from django.urls import reverse
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext
from markdown_it import MarkdownIt

from projects.jobs.kinds import JOB_KINDS
from projects.models import Job

register = template.Library()
register.filter("number", intcomma)
register.filter("ago", naturaltime)

# The "js-default" preset escapes raw HTML and refuses script links.
MARKDOWN = MarkdownIt("js-default")
UNDEFINED = "–"


@register.filter
def markdown(text: str) -> SafeString:
    return mark_safe(MARKDOWN.render(text))


@register.filter
def translated(text: str) -> str:
    """For stored text that starts as one of our strings; a lead's own wording comes back as it is."""
    return gettext(text) if text else ""


@register.filter
def with_slots(prompt: str) -> SafeString:
    """A question's wording, with an element for the desk to fill wherever it has a `{slot}`."""
    return mark_safe(re.sub(r"\{(\w+)\}", r'<b class="\1" data-slot="\1">\g<0></b>', escape(prompt)))


@register.filter
def figure(value: float | None, digits: int = 2) -> str:
    return UNDEFINED if value is None else f"{value:z.{digits}f}"


@register.filter
def percent(share: float | None) -> str:
    return UNDEFINED if share is None else f"{share:.0%}"


@register.filter
def job_title(job: Job) -> str:
    return gettext(JOB_KINDS[job.kind].title)


@register.simple_tag(takes_context=True)
def tab(context: Any, view: str, key: int, label: str) -> SafeString:
    url = reverse(view, args=[key])
    current = "page" if view == context.get("section", context["request"].resolver_match.url_name) else "false"
    return format_html('<a href="{}" aria-current="{}">{}</a>', url, current, label)
