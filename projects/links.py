from django.conf import settings
from django.http import HttpRequest


def shareable_url(request: HttpRequest, path: str) -> str:
    """An address to give to someone else: the public one if the site has one, else the one that the lead uses."""
    has_public_url = not settings.PUBLIC_URL.startswith(("http://127.0.0.1:", "http://0.0.0.0:", "http://[::]:"))
    return settings.PUBLIC_URL + path if has_public_url else request.build_absolute_uri(path)
