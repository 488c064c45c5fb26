from annotation.models import Task
from modeling.knowledge.jobs import FEWEST_EVENTS, _outside_test
from tests.fixtures import run_jobs


def test_the_demo_fills_the_pages_of_every_task_and_is_marked_on_each(site):
    browser = site.ada.browser()
    job = browser.post("/", {"action": "demo"})["Location"]
    run_jobs()
    salience = browser.get(job).context["result"]["task"]
    pages = {
        "salience": ("qualification/", "agreement/", "releases/", "rounds/"),
        "ranking": ("agreement/",),
        "elicitation": (),
        "plausibility": ("qualification/", "agreement/", "releases/"),
        "landmarks": ("agreement/", "attributes/"),
    }
    for kind, particular in pages.items():
        task = Task.objects.get(kind=kind).pk
        for page in ("", "items/", "results/", "settings/", *particular):
            text = browser.get(f"/tasks/{task}/{page}").text
            assert "model-labelled" in text
            assert 'class="empty"' not in text
        assert site.ada.claim(task)
    agreement = site.ada.get(f"tasks/{salience}/agreement/")
    assert agreement["simulated"]
    assert 0.3 < agreement["questions"]["salience"]["fleiss_kappa"] < 0.9
    assert len(_outside_test(Task.objects.get(kind="plausibility"))) >= FEWEST_EVENTS
    assert "model-labelled" in site.ada.release(salience)[1]["README.md"].decode()
