"""The study link, and what a crowd platform fills into it."""

import re
from dataclasses import dataclass

from django.http import HttpRequest

from crowd.models import Study
from projects.links import shareable_url

PROLIFIC_QUERY = "?PROLIFIC_PID={{%PROLIFIC_PID%}}&STUDY_ID={{%STUDY_ID%}}&SESSION_ID={{%SESSION_ID%}}"
ID_PARAMETERS = ("PROLIFIC_PID", "participant")
# Prolific's {{%NAME%}}, and the ${name}, [%name%] and <name> of other platforms and their manuals.
PLACEHOLDER = re.compile(r"[{}<>]|\[%|%\]")


@dataclass(frozen=True)
class Arrival:
    """What a link says about the person who opened it. A missing part is empty."""

    outside_id: str
    session_id: str
    has_placeholder: bool


def plain_link(request: HttpRequest, study: Study) -> str:
    return shareable_url(request, study.get_absolute_url())


def prolific_link(request: HttpRequest, study: Study) -> str:
    return plain_link(request, study) + PROLIFIC_QUERY


def arrival_of(request: HttpRequest) -> Arrival:
    given = next(filter(None, (request.GET.get(name, "").strip() for name in ID_PARAMETERS)), "")
    session_id = request.GET.get("SESSION_ID", "").strip()
    return Arrival(_filled(given), _filled(session_id), has_placeholder=given != _filled(given))


def _filled(value: str) -> str:
    return "" if PLACEHOLDER.search(value) else value
