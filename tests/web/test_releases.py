import hashlib
import json

import pytest
import yaml

from annotation.models import Assignment, Item, Task
from datasets import releases
from datasets.models import Placement, Release
from tests.fixtures import NOT_SALIENT, SALIENT, gold_triples, rows_of, run_jobs, triples, true_answers, unzipped
from tests.releases.helpers import SPLITS, bsee_release, linked_triples, released, split_of_concepts
from tests.releases.helpers import quick_releases as quick_releases

pytestmark = pytest.mark.usefixtures("quick_releases")


def test_a_release_has_its_files_checksums_and_metadata(site):
    task = site.task(triples(20, subject=lambda n: f"雨鞋{n}", object=lambda n: f"={n}+1", salience=lambda n: n % 2))
    result, files = site.ada.release(task, split="random", licence="CC-BY-4.0")
    assert [len(rows_of(files, name)) for name in SPLITS] == [14, 3, 3]
    assert released(files)["t1"] == {
        "triple_id": "t1",
        "subject": "雨鞋1",
        "predicate": "requires",
        "object": "=1+1",
        "salience": "1",
    }
    assert "雨鞋".encode() in files["train.jsonl"]
    sums = dict(line.split("  ")[::-1] for line in files.pop("SHA256SUMS").decode().splitlines())
    assert sums == {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
    assert hashlib.sha256(site.ada.get(f"releases/{result['release']}/archive/")).hexdigest() == result["sha256"]

    croissant = json.loads(files["croissant.json"])
    assert {
        "@context",
        "@type",
        "conformsTo",
        "name",
        "description",
        "url",
        "creator",
        "datePublished",
    } < croissant.keys()
    assert (croissant["license"], croissant["version"]) == ("https://spdx.org/licenses/CC-BY-4.0.html", "1.0.0")
    assert all(each["sha256"] == sums[each["contentUrl"]] for each in croissant["distribution"])
    header = yaml.safe_load(files["README.md"].decode().split("---\n")[1])
    assert [each["path"] for each in header["configs"][0]["data_files"]] == [f"{name}.jsonl" for name in SPLITS]


def test_the_original_train_has_all_three_answers_and_the_rest_only_salience(site):
    task = site.task(triples(10))
    site.bo.work(task, SALIENT | {"necessity": "occasionally"})
    _, files = site.ada.release(task)
    original = rows_of(files, "train_original")
    assert {(row.pop("sufficiency"), row.pop("necessity")) for row in original} == {(1, 0.5)}
    assert original == rows_of(files, "train")
    assert all(row.keys() == original[0].keys() for row in released(files).values())


def test_no_concept_is_in_two_splits_and_each_keeps_its_split(site):
    task = site.task(linked_triples(150))
    first, files = site.ada.release(task, split="concept")
    before = split_of_concepts(files)
    assert len(released(files)) + len(rows_of(files, "left_out")) == 150
    assert first["left_out"]["crosses_splits"] == len(rows_of(files, "left_out")) > 0

    site.ada.upload(task, linked_triples(300))
    second, later = site.ada.release(task, split="concept", seed=7)
    assert before.items() < split_of_concepts(later).items()
    assert (first["placed_earlier"], second["placed_earlier"]) == (0, len(before))
    assert (first["version"], second["version"]) == ("1.0.0", "2.0.0")


def test_disputed_test_items_are_left_out_and_counted_but_stay_in_train(site):
    task = site.task(triples(20), overlap=3)
    site.bo.work(task, SALIENT)
    site.cy.work(task, SALIENT)
    site.ada.work(task, NOT_SALIENT)
    result, files = site.ada.release(task, split="random")
    assert (result["sizes"], result["left_out"]["disputed_in_test"]) == ({"train": 14, "dev": 3, "test": 0}, 3)
    assert {row["reason"] for row in rows_of(files, "left_out")} == {"disputed_in_test"}
    assert {row["salience"] for row in released(files).values()} == {"1"}


def test_tied_and_unfinished_items_get_no_label(site):
    task = site.task(triples(3), overlap=2)
    Task.objects.update(aggregation="majority")
    site.bo.work(task, SALIENT)
    site.cy.work(task, true_answers, limit=2)
    result, files = site.ada.release(task)
    assert list(released(files)) == ["t0"]
    assert (result["left_out"]["tied"], result["unfinished"]) == (1, 1)


def by_api(site, task, tmp_path):
    return site.ada.release(task)[1]


def by_page(site, task, tmp_path):
    browser = site.ada.browser()
    browser.post(f"/tasks/{task}/releases/", {"split": "concept"})
    run_jobs()
    return unzipped(browser.get(f"/releases/{Release.objects.latest('pk').pk}/archive/").getvalue())


def by_command(site, task, tmp_path):
    assert bsee_release(task, "--out", tmp_path / "release.zip").exit_code == 0
    return unzipped((tmp_path / "release.zip").read_bytes())


@pytest.mark.parametrize("release", [by_api, by_page, by_command])
def test_a_release_has_the_adjudicated_label_and_no_gold(site, tmp_path, release):
    task = site.task(triples(12, subject=lambda n: f"雨鞋{n}", object=lambda n: f"={n}+1"), gold_triples(16))
    Task.objects.update(check_percent=50)
    site.bo.work(task)
    assert Assignment.objects.filter(is_check=True, state="answered").exists()
    item, browser = Item.objects.get(external_id="t0"), site.ada.browser()
    browser.post(item.get_absolute_url(), {"action": "decide", "salience": "not_salient"})
    files = release(site, task, tmp_path)
    labels = {key: row["salience"] for key, row in released(files).items()}
    assert labels == {f"t{n}": str(1 - n % 2) for n in range(12)} | {"t0": "0"}
    assert Release.objects.get().statistics["sources"] == {"aggregated": 11, "adjudicated": 1}
    assert not any(b"t90" in content or b"subject 90" in content for content in files.values())
    assert '"subject": "雨鞋1", "predicate": "requires", "object": "=1+1"'.encode() in b"".join(files.values())

    browser.post(item.get_absolute_url(), {"action": "withdraw"})
    assert released(release(site, task, tmp_path))["t0"]["salience"] == "1"


def test_a_release_does_not_change_when_the_answers_do(site):
    task = site.task(triples(1))
    (held,) = site.bo.claim(task)
    site.bo.answer(held, SALIENT)
    result, _ = site.ada.release(task)
    archive = site.ada.get(f"releases/{result['release']}/archive/")
    site.bo.answer(held, NOT_SALIENT)
    assert released(site.ada.release(task)[1])["t0"]["salience"] == "0"
    assert site.ada.get(f"releases/{result['release']}/archive/") == archive


def test_the_request_returns_before_the_work_and_a_failed_build_leaves_nothing(site, monkeypatch):
    task = site.task(triples(5, salience="1"))
    job = site.ada.post(f"tasks/{task}/releases/", {"split": "concept"}, 202)
    assert (job["state"], Release.objects.count()) == ("queued", 0)

    def full_disk(files):
        raise OSError("No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(releases, "zipped", full_disk)
        assert "No space left" in site.ada.finish(job)["error"]
    assert (Release.objects.count(), Placement.objects.count()) == (0, 0)
    assert site.ada.finish(site.ada.post(f"jobs/{job['id']}/retry/"))["result"]["version"] == "1.0.0"


def test_with_nothing_labelled_the_job_says_so(site):
    job = site.ada.finish(site.ada.post(f"tasks/{site.task(triples(2))}/releases/", {}, 202))
    assert "nothing to release" in job["error"]


@pytest.mark.parametrize(
    "options",
    [{"split": "best"}, {"ratios": [1, 2]}, {"ratios": [0, 0, 0]}, {"seed": -1}, {"version": "2"}, {"formats": ["x"]}],
)
def test_bad_options_are_refused_at_once(site, options):
    site.ada.post(f"tasks/{site.task()}/releases/", options, status=400)


def test_a_project_name_stays_text_in_the_card_and_the_file_name(site):
    site.project = site.ada.post("projects/", {"name": '<b>"雨"</b>\n# [x](y)'})["id"]
    result, files = site.ada.release(site.task(triples(1, salience="1")))
    assert r'# \<b\>"雨"\</b\> \# \[x\](y): Salience' in files["README.md"].decode()
    response = site.ada.api.get(f"/api/v1/releases/{result['release']}/archive/", headers={"Accept": "application/zip"})
    assert response["Content-Disposition"] == "attachment; filename*=utf-8''b%E9%9B%A8b-xy-1.0.0.zip"
