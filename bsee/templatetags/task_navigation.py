from typing import Any

from django import template

from annotation.sections import Section
from bsee.task_pages import pages_of

register = template.Library()


@register.inclusion_tag("parts/task_navigation.html", takes_context=True)
def task_navigation(context: Any) -> dict[str, Any]:
    task, view = context["task"], context.get("section", context["request"].resolver_match.url_name)
    pages = pages_of(task)
    current = next((page.section for page in pages if page.view == view), None)
    by_section = {section: [page for page in pages if page.section == section] for section in Section}
    entrances = [within[0] for within in by_section.values() if within]
    siblings = by_section[current] if current else []
    return {"task": task, "view": view, "current": current, "entrances": entrances, "siblings": siblings}
