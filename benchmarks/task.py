"""A new project with one salience task, as its lead sees it."""

import csv
import io
import time
from typing import Any

from benchmarks.client import TRANSFER_SECONDS, Client


class SalienceTask:
    overlap = 3

    def __init__(self, lead: Client) -> None:
        self.lead = lead
        self.project = lead.call("POST", "projects/", {"name": f"Simulated benchmark {time.time_ns()}"})["id"]
        task = lead.call("POST", "tasks/", {"project": self.project, "kind": "salience", "overlap": self.overlap})
        self.id = task["id"]
        self._invited = 0

    def add(self, jsonl: bytes) -> dict[str, Any]:
        return self._upload("imports", "triples.jsonl", jsonl)

    def add_judgments(self, table: bytes) -> dict[str, Any]:
        return self._upload("judgments", "answers.csv", table)

    def _upload(self, to: str, name: str, content: bytes) -> dict[str, Any]:
        files = {"file": (name, content)}
        job = self.lead.request("POST", f"/api/v1/tasks/{self.id}/{to}/", TRANSFER_SECONDS, files=files)
        return self.lead.result_of(job.json())

    def run(self, jobs: str, **options: Any) -> dict[str, Any]:
        return self.lead.result_of(self.lead.call("POST", f"tasks/{self.id}/{jobs}/", options))

    def invite(self, *, token: bool) -> Client:
        self._invited += 1
        name = f"Simulated {self._invited}"
        member = self.lead.call("POST", f"projects/{self.project}/members/", {"name": name, "role": "annotator"})
        annotator = Client(self.lead.url, member["token"] if token else None, name)
        if not token:
            annotator.sign_in(member["link"])
        return annotator

    def judgments(self) -> list[dict[str, str]]:
        text = self.lead.download(f"tasks/{self.id}/judgments.csv").decode()
        return list(csv.DictReader(io.StringIO(text, newline="")))
