"""What a request costs must not grow with the task. The times are in benchmarks/scale.py."""

from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.fixtures import triples


def query_counts(site, size):
    task, browser = site.task(triples(size), overlap=2, check_percent=0), site.ada.browser()
    votes = [{"item": f"t{n}", "worker": f"w{n % 7}", "label": "salient"} for n in range(size)]
    assert site.ada.upload(task, votes, to="judgments")["result"]["added"] == size
    held = site.bo.claim(task)
    pages = ("", "items/", "items/?q=subject", "results/", "review/", "annotators/", "agreement/", "releases/")
    actions = {
        "claim": lambda: site.cy.claim(task, 8),
        "answer": lambda: site.bo.answer(held[0], claim=8),
        "list": lambda: site.ada.get(f"tasks/{task}/items/"),
        "add": lambda: site.ada.upload(task, triples(1000, start=size)),
        **{page: lambda page=page: browser.get(f"/tasks/{task}/{page}").context["task"] for page in pages},
    }
    counts = {}
    for name, action in actions.items():
        with CaptureQueriesContext(connection) as queries:
            assert action()
        counts[name] = len(queries)
    return counts


def test_a_large_task_takes_the_queries_of_a_small_one(site):
    query_counts(site, 60)  # the first task also adds the project's predicate and its imported workers
    assert query_counts(site, 60) == query_counts(site, 3000)
