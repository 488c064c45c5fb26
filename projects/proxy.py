from collections.abc import Callable
from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import urlsplit

from django.conf import settings
from django.core.exceptions import MiddlewareNotUsed
from django.http import HttpRequest, HttpResponse
from django.http.request import split_domain_port

Handler = Callable[[HttpRequest], HttpResponse]


def behind_proxy(get_response: Handler) -> Handler:
    """An https public URL means that a proxy ends TLS. This gives each request the look that it had out there."""
    public = urlsplit(settings.PUBLIC_URL)
    if public.scheme != "https":
        raise MiddlewareNotUsed

    def middleware(request: HttpRequest) -> HttpResponse:
        meta = request.META
        # A proxy that does not say would otherwise be sent round in circles.
        meta.setdefault("HTTP_X_FORWARDED_PROTO", "https")
        if split_domain_port(meta.get("HTTP_HOST", "localhost"))[0] in settings.LOOPBACK_HOSTS:
            meta["HTTP_HOST"] = public.netloc
        # Only the last entry is the proxy's own. Without it, everyone would share one throttle.
        if client := meta.get("HTTP_X_FORWARDED_FOR", "").rpartition(",")[2].strip():
            with suppress(ValueError):
                meta["REMOTE_ADDR"] = str(ip_address(client))
        return get_response(request)

    return middleware
