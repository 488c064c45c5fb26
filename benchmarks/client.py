"""One person's requests to a server on this machine."""

import time
from typing import Any
from urllib.parse import urlsplit

import requests

LOOPBACK = ("127.0.0.1", "::1", "localhost")
REQUEST_SECONDS = 30
TRANSFER_SECONDS = 300
POLL_SECONDS = 0.2


def loopback_url(url: str) -> str:
    parts = urlsplit(url)
    if parts.scheme != "http" or parts.hostname not in LOOPBACK or "@" in parts.netloc:
        raise ValueError(f"Benchmarks load only a server on this machine, such as http://127.0.0.1:8000, not {url}")
    return f"http://{parts.netloc}"


class Client:
    def __init__(self, url: str, token: str | None = None, name: str = "") -> None:
        self.url, self.name = loopback_url(url), name
        self.session = requests.Session()
        self.session.trust_env = False
        if token:
            self.session.headers["Authorization"] = f"Token {token}"

    def request(self, method: str, path: str, timeout: float = REQUEST_SECONDS, **options: Any) -> requests.Response:
        response = self.session.request(method, self.url + path, timeout=timeout, allow_redirects=False, **options)
        if not response.ok:
            raise requests.HTTPError(
                f"{method} {path}: {response.status_code} {response.text[:300]}", response=response
            )
        return response

    def call(self, method: str, path: str, body: dict[str, Any] | None = None) -> Any:
        return self.request(method, f"/api/v1/{path}", json=body).json()

    def download(self, path: str) -> bytes:
        return self.request("GET", f"/api/v1/{path}", TRANSFER_SECONDS).content

    def result_of(self, job: dict[str, Any]) -> dict[str, Any]:
        while job["state"] in ("queued", "running"):
            time.sleep(POLL_SECONDS)
            job = self.call("GET", f"jobs/{job['id']}/")
        if job["state"] != "done":
            raise SystemExit(f"Job {job['id']} ended as {job['state']}: {job['error']}")
        return job["result"]

    def sign_in(self, link: str) -> None:
        """Accept an invitation as a browser does, and go on with the session cookie and the CSRF token."""
        path = urlsplit(link).path
        self.request("GET", path)
        self.request("POST", path, data={"csrfmiddlewaretoken": self.session.cookies["csrftoken"]})
        self.session.headers.update({"X-CSRFToken": self.session.cookies["csrftoken"] or "", "Origin": self.url})
