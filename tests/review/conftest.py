import pytest

from tests.fixtures import triples


@pytest.fixture
def voted(site):
    """Of five votes, t0 has none against, t1 has one and t2 has two. Nobody has judged t3."""
    task = site.task(triples(4, predicate=lambda n: "requires" if n < 3 else "1"), overlap=5, aggregation="majority")
    votes = [{"item": f"t{n}", "worker": f"w{m}", "label": int(m >= n)} for n in range(3) for m in range(5)]
    assert site.ada.upload(task, votes, to="judgments")["state"] == "done"
    return task
