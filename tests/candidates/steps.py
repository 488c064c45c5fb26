"""The pipelines' API, as a lead uses it."""

from django.core.files.uploadedfile import SimpleUploadedFile

from tests.fixtures import csv_bytes


class Steps:
    def __init__(self, lead, task):
        self.lead, self.task = lead, task

    def upload(self, route, content, name, **fields):
        content = csv_bytes(content) if isinstance(content, list) else content
        data = {"file": SimpleUploadedFile(name, content.encode() if isinstance(content, str) else content), **fields}
        return self.lead.finish(self.lead.request("post", f"tasks/{self.task}/{route}/", data, 202, format="multipart"))

    def job(self, route, **options):
        return self.lead.finish(self.lead.post(f"tasks/{self.task}/{route}/", options, 202))

    def run(self, route, **options):
        return result_of(self.job(route, **options))

    def get(self, route):
        return self.lead.get(f"tasks/{self.task}/{route}")

    def concepts(self, **by_type):
        rows = [{"concept": name, "type": each} for each, names in by_type.items() for name in names]
        return result_of(self.upload("mining/concepts", rows, "concepts.csv"))

    def text(self, *lines, name="guide.txt"):
        return result_of(self.upload("mining/texts", "\n".join(lines), name))

    def pairs(self):
        return {tuple(sorted(pair["concepts"])): pair for pair in self.get("mining/pairs/")["results"]}


def result_of(job):
    assert job["state"] == "done", job["error"]
    return job["result"]


def assertion(relation, start, end, weight=1, text=""):
    details = f'{{"license": "cc:by/4.0", "surfaceText": "{text}", "weight": {weight}}}'
    return f"/a/[/r/{relation}/,{start}/,{end}/]\t/r/{relation}\t{start}\t{end}\t{details}\n"
