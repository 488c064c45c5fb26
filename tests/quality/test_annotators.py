import csv
import io

from annotation.models import Assignment, Seat, Task
from tests.fixtures import gold_triples, triples, wrong_answers


def people(site, task):
    return {person["name"]: person for person in site.ada.get(f"tasks/{task}/annotators/")["results"]}


def test_whoever_rushes_and_gives_one_answer_is_flagged_and_not_paused(site, troubled):
    found = people(site, troubled)
    flagged = {name: {each["flag"] for each in person["flags"]} for name, person in found.items() if person["flags"]}
    assert flagged == {"Cy": {"disagrees", "one_answer", "rushing"}}
    assert (found["Cy"]["standing"], found["Cy"]["seconds"], found["Cy"]["judgments"]) == ("passed", 0.5, 160)
    habit = site.ada.get(f"tasks/{troubled}/annotators/{site.cy.id}/")["questions"]["salience"]
    assert (habit["options"], habit["shares"]) == (["salient", "not_salient"], [1, 0])
    assert [row[0] > 0.8 for row in habit["confusion"]] == [True, True]
    rows = list(csv.DictReader(io.StringIO(site.ada.get(f"tasks/{troubled}/annotators.csv").decode())))
    assert (rows[1]["name"], rows[1]["flags"]) == ("Cy", "disagrees one_answer rushing")
    browser = site.ada.browser()
    assert browser.get(f"/tasks/{troubled}/annotators/").context["rows"][0]["name"] == "Cy"
    assert "answers “Salient” 100% of the time" in browser.get(f"/tasks/{troubled}/annotators/{site.cy.id}/").text


def test_setting_aside_and_pausing_work_by_page_and_api_and_can_be_undone(site, troubled):
    def kappa():
        return site.ada.get(f"tasks/{troubled}/dashboard/")["questions"]["salience"]["fleiss_kappa"]

    before, path = kappa(), f"tasks/{troubled}/annotators/{site.cy.id}/"
    page = site.ada.browser().post(f"/{path}", {"action": "set_aside"}, follow=True).text
    assert "Restore their judgments" in page
    assert kappa() > before + 0.2
    site.ada.post(path, {"action": "set_aside"}, status=409)
    site.ada.post(path, {"action": "delete"}, status=400)
    assert site.ada.post(path, {"action": "restore"}) == {"standing": "passed", "is_set_aside": False}
    assert round(kappa(), 9) == round(before, 9)
    assert [site.ada.post(path, {"action": each})["standing"] for each in ("pause", "resume")] == ["paused", "passed"]


def test_hidden_checks_and_the_test_are_counted_apart(site):
    task = site.task(triples(12), gold_triples(20))
    Task.objects.filter(pk=task).update(check_percent=50)
    site.bo.work(task, limit=10)
    site.bo.work(task, wrong_answers)
    checks = Assignment.objects.filter(is_check=True, state="answered").count()
    bo = people(site, task)["Bo"]
    assert (bo["test_score"], bo["test_size"], bo["gold_right"], bo["gold_checks"]) == (10, 10, 0, checks)
    assert ([each["flag"] for each in bo["flags"]], bo["standing"]) == (["fails_gold"], Seat.objects.get().standing)
    assert len(site.ada.browser().get(f"/tasks/{task}/annotators/{site.bo.id}/").context["missed"]) == checks
