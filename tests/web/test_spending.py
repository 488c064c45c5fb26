from tests.fixtures import triples


def test_only_a_lead_reads_what_adaptive_overlap_has_spent(site):
    task = site.task(triples(4), overlap=5, budget=3)
    for person in (site.bo, site.cy):
        person.work(task)
    spending = site.ada.get(f"tasks/{task}/")["spending"]
    assert (spending["items"], spending["allowed"]) == (4, 12)
    assert spending["asked"] == 8 + 3 * spending["sampled"]
    assert spending["room"] == 12 - spending["asked"] - spending["reserved"]
    assert site.bo.get(f"tasks/{task}/")["spending"] is None
    assert site.ada.get(f"tasks/{site.task()}/")["spending"] is None
