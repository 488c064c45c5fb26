from annotation.models import Seat
from tests.crowd.visitors import Study, Visitor
from tests.fixtures import gold_triples, triples, wrong_answers


def test_the_code_shows_only_once_the_last_allowed_answer_is_saved(study):
    visitor = study.join()
    assert "DONE42" not in visitor.finish_page(study.task).text
    visitor.work(study.task, limit=2)
    (last,) = visitor.claim(study.task, 10)
    assert "DONE42" not in visitor.finish_page(study.task).text
    assert visitor.answer(last, claim=10)["assignments"] == []
    assert "DONE42" in visitor.finish_page(study.task).text
    assert "DONE42" in Visitor().client.get(study.prolific_link(), follow=True).text


def test_a_redirect_happens_once_and_afterwards_is_a_link(study):
    study.change(completion_url="https://example.org/complete?cc=DONE42")
    visitor = study.join()
    assert "example.org" not in visitor.finish_page(study.task).text
    visitor.work(study.task)
    assert visitor.finish_page(study.task).url == "https://example.org/complete?cc=DONE42"
    assert 'href="https://example.org/complete?cc=DONE42"' in visitor.finish_page(study.task).text


def test_running_out_of_items_completes_for_good(site):
    study = Study(site, site.task(triples(2)), items_per_participant=5)
    visitor = study.join()
    visitor.work(study.task)
    assert "DONE42" in visitor.finish_page(study.task).text
    site.ada.upload(study.task, triples(3, start=2))
    assert visitor.claim(study.task) == []


def test_a_closed_task_pauses_until_the_lead_lowers_the_number_of_items(site, study):
    visitor = study.join()
    visitor.work(study.task, limit=1)
    site.ada.request("patch", f"tasks/{study.task}/", {"is_open": False})
    page = visitor.finish_page(study.task).text
    assert ("paused" in page, "DONE42" in page) == (True, False)
    study.change(items_per_participant=1)
    assert "DONE42" in visitor.finish_page(study.task).text


def test_a_higher_number_of_items_is_for_newcomers_only(study):
    early = study.join()
    study.change(items_per_participant=5)
    assert (len(early.work(study.task)), len(study.join("late").work(study.task))) == (3, 5)


def test_the_test_comes_first_and_does_not_count_against_the_items(site):
    study = Study(site, site.task(triples(5), gold_triples(10)), items_per_participant=2)
    visitor = study.join()
    assert "DONE42" not in visitor.finish_page(study.task).text
    assert len(visitor.work(study.task)) == 12
    assert "DONE42" in visitor.finish_page(study.task).text


def test_only_a_final_failure_shows_its_own_code_and_frees_the_place(site):
    study = Study(site, site.task(triples(5), gold_triples(20)), failed_code="FAIL7", max_participants=1)
    visitor = study.join()
    visitor.work(study.task, wrong_answers)
    assert "FAIL7" not in visitor.finish_page(study.task).text
    assert study.change()["places_taken"] == 1
    visitor.post(f"tasks/{study.task}/qualification/")
    visitor.work(study.task, wrong_answers)
    page = visitor.finish_page(study.task).text
    assert ("FAIL7" in page, "DONE42" in page) == (True, False)
    study.join("next")


def test_someone_who_failed_and_is_admitted_can_still_complete(site):
    task = site.task(triples(2), gold_triples(10), max_attempts=1)
    study = Study(site, task, failed_url="https://example.org/failed")
    visitor = study.join()
    visitor.work(task, wrong_answers)
    assert visitor.finish_page(task).url == "https://example.org/failed"
    site.ada.browser().post(f"/tasks/{task}/qualification/{Seat.objects.get().pk}/admit/")
    assert len(visitor.work(task)) == 2
    assert "DONE42" in visitor.finish_page(task).text


def test_the_finish_page_has_no_code_for_an_annotator_or_an_outsider(site, study):
    assert site.bo.browser().get(f"/tasks/{study.task}/finish/").url == f"/tasks/{study.task}/desk/"
    assert site.olga.browser().get(f"/tasks/{study.task}/finish/").status_code == 404
