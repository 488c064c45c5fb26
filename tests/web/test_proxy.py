"""Behind a proxy that ends TLS, with only BSEE_PUBLIC_URL set."""

import runpy

import pytest
from django.test import Client

from bsee import ROOT
from tests.fixtures import triples

PUBLIC = "https://bsee.example.org"


@pytest.fixture
def proxied(site, settings, monkeypatch):
    task = site.task(triples(1100))
    monkeypatch.setenv("BSEE_PUBLIC_URL", PUBLIC)
    monkeypatch.setenv("BSEE_HOST", "0.0.0.0")
    for name, value in runpy.run_path(ROOT / "bsee/settings.py").items():
        if name.startswith(("SECURE_", "CSRF_", "SESSION_COOKIE", "PUBLIC_URL", "ALLOWED_HOSTS")):
            setattr(settings, name, value)
    return task


@pytest.mark.parametrize("host", ["bsee.example.org", "127.0.0.1:8000"])
def test_links_cookies_and_forms_work_whichever_host_the_proxy_sends(site, proxied, host):
    api = Client(headers={"Host": host, "Authorization": f"Token {site.ada.token}"})
    assert api.get(f"/api/v1/tasks/{proxied}/items/").json()["next"].startswith(f"{PUBLIC}/api/")
    link = api.post(f"/api/v1/projects/{site.project}/members/", {"name": "Di"}).json()["link"]
    assert link.startswith(f"{PUBLIC}/join/")

    browser, path = Client(enforce_csrf_checks=True, headers={"Host": host}), link.removeprefix(PUBLIC)
    form = {"csrfmiddlewaretoken": browser.get(path).cookies["csrftoken"].value}
    assert browser.post(path, form, headers={"Origin": "https://other.example.org"}).status_code == 403
    joined = browser.post(path, form, headers={"Origin": PUBLIC})
    assert joined.status_code == 302
    assert joined.cookies["sessionid"]["secure"]
    assert "max-age" in joined["Strict-Transport-Security"]


def test_plain_http_is_sent_on_and_other_hosts_are_refused(proxied):
    plain = Client(headers={"Host": "bsee.example.org", "X-Forwarded-Proto": "http"})
    assert plain.get("/sign-in/").url == f"{PUBLIC}/sign-in/"
    assert Client(headers={"Host": "other.example.org"}).get("/sign-in/").status_code == 400


def test_strangers_are_throttled_one_by_one_whatever_they_claim_to_be(proxied):
    proxy = Client(headers={"Host": "bsee.example.org"})

    def status(chain):
        return proxy.get("/api/v1/projects/", headers={"X-Forwarded-For": chain}).status_code

    assert [status(f"192.0.2.{n}, 198.51.100.7") for n in range(121)][-2:] == [401, 429]
    assert status("198.51.100.8") == 401
