import gc
import os
from collections.abc import Iterable
from typing import Any

from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver

from projects.middleware import Request

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "bsee.settings")
os.environ["BSEE_WEB_PROCESS"] = "1"

django_application = get_wsgi_application()
django_application.request_class = Request
# Load the views now, and spare the garbage collector from ever walking through them and their libraries again.
get_resolver().check()
gc.freeze()


def application(environ: dict[str, Any], start_response: Any) -> Iterable[bytes]:
    """Granian sends a list in one write, and anything else piece by piece through a channel."""
    response: Any = django_application(environ, start_response)
    if getattr(response, "streaming", True):
        return response
    response.close()
    return [response.content]
