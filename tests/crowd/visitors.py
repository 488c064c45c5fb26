"""People who come by a study link, with nothing but a browser."""

from django.test import Client

from tests.fixtures import Person

PID, SESSION = "5f8a1c2b9d3e4f0012ab34cd", "66aa00bb11cc22dd33ee44ff"


class Study:
    def __init__(self, site, task, **settings):
        self.site, self.task = site, task
        self.made = self.change(**{"completion_code": "DONE42"} | settings)
        self.link = self.made["link"]

    def change(self, status=None, **settings):
        return self.site.ada.request("patch", f"tasks/{self.task}/study/", settings, status)

    def prolific_link(self, pid=PID, session=SESSION):
        link = self.made["prolific_link"].replace("{{%STUDY_ID%}}", "s1")
        return link.replace("{{%PROLIFIC_PID%}}", pid).replace("{{%SESSION_ID%}}", session)

    def join(self, pid=PID, session=SESSION):
        visitor = Visitor()
        assert visitor.agree(self.prolific_link(pid, session)).url == f"/tasks/{self.task}/desk/"
        return visitor

    def report(self):
        return self.site.ada.get(f"tasks/{self.task}/work/")["results"]


class JsonClient:
    """The desk's requests: JSON, with the browser's session."""

    def __init__(self, client):
        self.client = client

    def __getattr__(self, method):
        return lambda path, data: getattr(self.client, method)(path, data, content_type="application/json")


class Visitor(Person):
    def __init__(self, client=None):
        self.client = client or Client()
        self.api = JsonClient(self.client)

    @property
    def user_id(self):
        return self.client.session.get("_auth_user_id")

    def agree(self, link, **typed):
        return self.client.post(link, agreement_to(self.client.get(link)) | typed)

    def finish_page(self, task):
        return self.client.get(f"/tasks/{task}/finish/")


def agreement_to(page):
    return {"action": "agree", "consent": page.context["consent_digest"]}
