"""A forgotten password is replaced through a one-time link. No mail is sent."""

import re

import pytest
from django.test import Client

from projects.accounts import lead_sign_in_path

OLD, NEW = "a long tangerine", "a longer clementine"


def link_from_the_command(site):
    return site.ada.user, lead_sign_in_path("Ada")


def link_from_the_lead(site):
    page = site.ada.browser().post(f"/projects/{site.project}/people/{site.bo.id}/", {"action": "link"})
    return site.bo.user, re.search(r"/join/[\w-]+/", page.text)[0]


def sign_in(user, password):
    browser = Client()
    browser.post("/sign-in/", {"username": user.username, "password": password})
    return browser


def is_signed_in(browser):
    return browser.get("/account/").status_code == 200


@pytest.mark.parametrize("new_link", [link_from_the_command, link_from_the_lead])
def test_a_link_replaces_a_forgotten_password_and_ends_its_sessions(site, new_link):
    user, path = new_link(site)
    Client().post(path, {"password": OLD})
    earlier = sign_in(user, OLD)
    assert is_signed_in(earlier)

    Client().post(new_link(site)[1], {"password": NEW})
    assert [is_signed_in(each) for each in (sign_in(user, NEW), sign_in(user, OLD), earlier)] == [True, False, False]
