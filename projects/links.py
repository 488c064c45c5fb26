from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest

LOOPBACK = ("127.0.0.1", "localhost", "::1")


def is_local(url: str) -> bool:
    return urlsplit(url).hostname in LOOPBACK


def shareable_url(request: HttpRequest, path: str) -> str:
    """An address to give to someone else: the public one, unless the lead has come by another that others can reach."""
    public, used = settings.PUBLIC_URL + path, request.build_absolute_uri(path)
    is_other_way_in = not is_local(used) and urlsplit(used).hostname != urlsplit(public).hostname
    return used if is_local(public) or is_other_way_in else public
