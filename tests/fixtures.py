"""A small site: Ada leads a project, Bo and Cy annotate in it, and Olga leads another."""

import csv
import io
import json
import zipfile
from dataclasses import dataclass

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from rest_framework.test import APIClient

SALIENT = {"sufficiency": "often", "necessity": "often", "salience": "salient"}
NOT_SALIENT = {"sufficiency": "rarely", "necessity": "rarely", "salience": "not_salient"}


def csv_bytes(rows):
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]))
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue().encode()


def triples(count, start=0, **columns):
    """Triples that share no concept. A column's value may be a function of the triple's number."""
    return [
        {"triple_id": f"t{n}", "subject": f"subject {n}", "predicate": "requires", "object": f"object {n}"}
        | {name: value(n) if callable(value) else value for name, value in columns.items()}
        for n in range(start, start + count)
    ]


def gold_triples(count):
    return [
        row | true_answers(row) | {"explanation": f"Because of {row['triple_id']}."}
        for row in triples(count, start=9000)
    ]


def true_answers(item):
    return NOT_SALIENT if int(item["triple_id"][1:]) % 2 else SALIENT


def wrong_answers(item):
    return SALIENT if int(item["triple_id"][1:]) % 2 else NOT_SALIENT


def unzipped(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def rows_of(files, name):
    return [json.loads(line) for line in files[f"{name}.jsonl"].splitlines()]


def run_jobs():
    from projects.jobs.running import run_job
    from projects.models import Job

    for job in Job.objects.filter(state="queued").order_by("pk"):
        run_job(job.pk)


class Person:
    """Someone who makes real requests, to the API with a token and to the pages with a session."""

    def __init__(self, token, member_id=None, link=None):
        self.token, self.id, self.link = token, member_id, link
        self.api = APIClient(headers={"Authorization": f"Token {token}"})

    @property
    def user(self):
        from projects.credentials import user_with_token

        return user_with_token(self.token)

    def browser(self):
        client = Client()
        client.force_login(self.user, backend="projects.sessions.Backend")
        return client

    def request(self, method, path, data=None, status=None, **options):
        response = getattr(self.api, method)(f"/api/v1/{path}", data, **options)
        assert response.status_code == status if status else response.status_code < 300, response.content
        return response.json() if response.get("Content-Type") == "application/json" else response.getvalue()

    def get(self, path, status=None):
        return self.request("get", path, status=status)

    def post(self, path, data=None, status=None):
        return self.request("post", path, data, status)

    def invite(self, project, name, role="annotator"):
        made = self.post(f"projects/{project}/members/", {"name": name, "role": role}, 201)
        return self.someone_else(made["token"], made["id"], made["link"])

    def someone_else(self, *credentials):
        return Person(*credentials)

    def finish(self, job):
        run_jobs()
        return self.get(f"jobs/{job['id']}/")

    def upload(self, task, content, name="items.csv", to="imports"):
        file = SimpleUploadedFile(name, content if isinstance(content, bytes) else csv_bytes(content))
        return self.finish(self.request("post", f"tasks/{task}/{to}/", {"file": file}, 202, format="multipart"))

    def claim(self, task, count=1):
        return self.post(f"tasks/{task}/claim/", {"count": count})["assignments"]

    def answer(self, assignment, answers=SALIENT, status=None, **extra):
        return self.request("put", f"assignments/{assignment['id']}/", {"answers": answers, **extra}, status)

    def skip(self, assignment, status=None, **extra):
        return self.request("put", f"assignments/{assignment['id']}/", {"skip": True, **extra}, status)

    def work(self, task, answers=true_answers, limit=1000):
        """Answer until nothing is left, and return the items."""
        seen = []
        while len(seen) < limit and (held := self.claim(task)):
            self.answer(held[0], answers(held[0]["item"]) if callable(answers) else answers)
            seen.append(held[0]["item"])
        return seen

    def judgments(self, task, query=""):
        return list(csv.DictReader(io.StringIO(self.get(f"tasks/{task}/judgments.csv{query}").decode(), newline="")))

    def release(self, task, **options):
        """The job's result, and the archive's files."""
        job = self.finish(self.post(f"tasks/{task}/releases/", options, 202))
        assert job["state"] == "done", job["error"]
        return job["result"], unzipped(self.get(f"releases/{job['result']['release']}/archive/"))


@dataclass
class Site:
    ada: Person
    bo: Person
    cy: Person
    olga: Person
    project: int

    def task(self, rows=(), gold=(), kind="salience", **settings):
        task = self.ada.post("tasks/", {"project": self.project, "kind": kind, "overlap": 1} | settings, 201)["id"]
        for content, to in ((rows, "imports"), (gold, "gold")):
            if content:
                job = self.ada.upload(task, content, to=to)
                assert job["state"] == "done", job["error"]
        return task

    def crowd(self, size):
        return [self.ada.invite(self.project, f"Person {n}") for n in range(size)]


@pytest.fixture
def site(db, settings, tmp_path):
    from projects.accounts import lead_token

    settings.MEDIA_ROOT = tmp_path / "files"
    settings.FEATURE_CACHE = tmp_path / "features"
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
    # A heartbeat has its own connection, which cannot see a job inside the test's transaction.
    settings.JOB_HEARTBEAT_SECONDS = 600
    ada, olga = Person(lead_token("Ada")), Person(lead_token("Olga"))
    project = ada.post("projects/", {"name": "Shopping"}, 201)["id"]
    olga.post("projects/", {"name": "Elsewhere"}, 201)
    return Site(ada, ada.invite(project, "Bo"), ada.invite(project, "Cy"), olga, project)


@pytest.fixture
def bucket(site, settings):
    """Like S3's, these stored files are on no local disk."""
    settings.STORAGES = settings.STORAGES | {"default": {"BACKEND": "django.core.files.storage.InMemoryStorage"}}
