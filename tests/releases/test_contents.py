"""What is in a release's files, and what changes between versions."""

import csv
import io
import json

import pytest
import yaml
from arro3.io import read_parquet

from annotation.models import Item, Task
from datasets.models import Release
from datasets.releases import build_release
from projects.models import Job, Membership
from tests.fixtures import NOT_SALIENT, SALIENT, rows_of, run_jobs, triples, true_answers, unzipped
from tests.releases.helpers import SPLITS, bsee_release, check, linked_triples, released, vote

pytestmark = pytest.mark.usefixtures("quick_releases")

AWKWARD = ["=1+1", 'a,"b"\r\nc', "雨鞋", "007", "NA"]


def test_csv_and_parquet_hold_the_same_text_and_croissant_names_every_data_file(site):
    task = site.task(triples(5, object=lambda n: AWKWARD[n], salience=lambda n: n % 2))
    _, files = site.ada.release(task, formats=["parquet", "csv"], ratios=[1, 0, 0])
    rows = rows_of(files, "train")
    assert sorted(row["object"] for row in rows) == sorted(AWKWARD)
    assert list(csv.DictReader(io.StringIO(files["csv/train.csv"].decode(), newline=""))) == rows
    table = read_parquet(io.BytesIO(files["parquet/train.parquet"])).read_all()
    assert all(table[column].to_pylist() == [row[column] for row in rows] for column in rows[0])
    named = {each["contentUrl"] for each in json.loads(files["croissant.json"])["distribution"]}
    assert files.keys() - named == {"README.md", "croissant.json", "SHA256SUMS"}


def test_judgments_are_under_numbers_that_last_and_show_no_name(site):
    task = site.task(triples(4), overlap=2)
    first, second, third = (site.ada.invite(site.project, f"Zed-5f3a9c-{n}") for n in range(3))
    vote(task, first, {"t0": SALIENT, "t1": SALIENT, "t3": SALIENT})
    vote(task, second, {"t0": NOT_SALIENT, "t1": SALIENT})
    Membership.objects.filter(pk=second.id).update(is_simulated=True)
    _, files = site.ada.release(task)
    before = rows_of(files, "judgments")
    assert len(before) == 2 * 2 * 3
    assert {row["simulated"] for row in before if row["label"] == "not_salient"} == {True}
    assert b"| Simulated annotators | 1 | 2 |" in files["README.md"]
    assert not any(name in content for content in files.values() for name in (b"5f3a9c", b"Ada"))

    vote(task, third, {"t3": SALIENT})
    after = rows_of(site.ada.release(task)[1], "judgments")
    assert after[: len(before)] == before
    assert {row["worker"] for row in after} == {"annotator-1", "annotator-2", "annotator-3"}
    assert "judgments.jsonl" not in site.ada.release(task, judgments=False)[1]


def test_the_same_data_gives_the_same_bytes_whatever_its_order_and_whoever_gave_it(site):
    rows, archives = [row | {"salience": ""} for row in linked_triples(24)], []
    for order, people in ((rows, (site.bo, site.cy)), (rows[::-1], (site.cy, site.bo))):
        task = site.task(order, overlap=2)
        vote(task, people[0], {row["triple_id"]: true_answers(row) for row in rows})
        vote(task, people[1], {row["triple_id"]: true_answers(row) | {"necessity": "often"} for row in rows})
        result, files = site.ada.release(task, formats=["csv", "parquet"], homepage="https://example.org/data")
        archives.append(result["sha256"])
    assert archives[0] == archives[1]
    again, same = site.ada.release(task, formats=["csv", "parquet"])
    assert (again["release"], again["unchanged"], same) == (result["release"], True, files)


def test_the_version_follows_from_what_changed(site):
    task = site.task(triples(6))
    vote(task, site.bo, {f"t{n}": SALIENT for n in range(5)})
    first, _ = site.ada.release(task, judgments=False)
    assert site.ada.release(task, judgments=False, formats=["csv"], licence="MIT")[0]["version"] == "1.0.1"
    assert site.ada.release(task)[0]["version"] == "1.1.0"

    browser = site.ada.browser()
    browser.post(Item.objects.get(external_id="t0").get_absolute_url(), {"action": "decide", "salience": "not_salient"})
    Item.objects.filter(external_id="t1").update(is_retired=True)
    vote(task, site.bo, {"t5": SALIENT})
    found = check(site, task)
    examples = found["changes"]["examples"]
    assert {change: [each["triple_id"] for each in listed] for change, listed in examples.items()} == {
        "relabelled": ["t0"],
        "removed": ["t1"],
        "added": ["t5"],
        "moved": [],
    }
    assert (examples["relabelled"][0]["after"]["salience"], found["version"]) == ("0", "2.0.0")
    too_low = site.ada.finish(site.ada.post(f"tasks/{task}/releases/", {"version": "1.0.5"}, 202))
    assert "higher than 1.1.0" in too_low["error"]

    checked = browser.post(f"/tasks/{task}/releases/", {"split": "concept", "licence": "MIT", "action": "check"})
    run_jobs()
    assert 'value="2.0.0"' in browser.get(checked.url).text
    browser.post(f"/tasks/{task}/releases/", {"action": "confirm", "job": Job.objects.last().pk, "version": "3.0.0"})
    run_jobs()
    last = Release.objects.last()
    assert (last.version, last.options["licence"]) == ("3.0.0", "MIT")
    assert "From 1.1.0 to 3.0.0" in browser.get(f"/releases/{last.pk}/").text
    compared = browser.post(f"/releases/{first['release']}/", {"other": last.pk})
    run_jobs()
    assert all(text in browser.get(compared.url).text for text in ("From 1.0.0 to 3.0.0", "judgments.jsonl"))
    site.ada.post(f"releases/{last.pk}/comparisons/", {"other": last.pk}, 400)


def test_the_card_has_the_real_figures_the_licence_and_a_citation(site):
    rows = triples(40, subject=lambda n: f"{'zorp' if n % 2 else 'blick'} {n}", salience=lambda n: n % 2)
    task = site.task(rows)
    _, files = site.ada.release(task, licence="cc-by-4.0", authors=["王 芳", "R&D {lab}"])
    _, header, card = files["README.md"].decode().split("---\n", 2)
    positives = sum(row["salience"] == "1" for row in rows_of(files, "train"))
    assert yaml.safe_load(header)["license"] == "cc-by-4.0"
    assert f"| train | 28 | {positives} | 56 | 1 |" in card
    assert f"| zorp | word | 1 | {positives} | {positives / 28:.4f} |" in card
    assert r"author = {王 芳 and R\&D \textbraceleft{}lab\textbraceright{}}" in card
    assert json.loads(files["croissant.json"])["citeAs"] in card


def test_a_plausibility_release_has_the_bins_of_its_nouns(site):
    site.task([{"noun": noun, "size": "-WATCH"} for noun in ("Subject 0", "elsewhere")], kind="landmarks")
    task = site.task(triples(3, plausible="1"), kind="plausibility")
    (row,) = rows_of(site.ada.release(task, split="concept")[1], "noun_bins")
    assert (row["noun"], row["size"], row["weight"]) == ("Subject 0", "-WATCH", None)


def test_a_ranking_release_has_scores_and_at_random_keeps_each_list_whole(site):
    task = site.task(triples(32, subject=lambda n: f"subject {n // 4}"), kind="ranking")
    for item in Item.objects.all():
        order = sorted((f"object_{n}" for n in range(1, 5)), key=lambda field: int(item.content[field].split()[1]))
        vote(task, site.bo, {item.external_id: {"most": order[-1], "least": order[0]}})
    for split in ("concept", "random"):
        _, files = site.ada.release(task, split=split)
        scores = {int(row["object"].split()[1]): row["score"] for row in released(files).values()}
        assert all(scores[n] < scores[n + 1] < scores[n + 3] for n in range(0, 32, 4))
        assert sum(len({row["subject"] for row in rows_of(files, name)}) for name in SPLITS) == 8
        assert {row["item"] for row in rows_of(files, "judgments")} == {
            row["item_id"] for row in rows_of(files, "sets")
        }
    site.ada.post(f"tasks/{task}/releases/", {"balance": True}, 400)
    site.ada.post(f"tasks/{site.task(kind='landmarks')}/releases/", {}, 400)


def test_a_rounds_release_has_only_the_splits(site):
    task = Task.objects.get(pk=site.task(triples(5, salience="1")))
    release = build_release(task.project.members.leads().get(), task, "concept", citable=False)
    files = unzipped(release.archive.read())
    assert (release.version, len(released(files)), "README.md" in files) == ("", 5, False)
    assert site.ada.browser().get(f"/releases/{release.pk}/").status_code == 200


def test_the_command_checks_builds_and_refuses(site):
    task = site.task(triples(10, salience=lambda n: n % 2))
    assert "Suggested version: 1.0.0" in bsee_release(task, "--check").stdout
    assert not Release.objects.exists()
    built = json.loads(bsee_release(task, "--author", "Wu", "--format", "csv", "--ratios", 8, 1, 1, "--json").stdout)
    assert (built["version"], built["sizes"]) == ("1.0.0", {"train": 8, "dev": 1, "test": 1})
    assert "Nothing has changed" in bsee_release(task, "--format", "csv").stdout
    for arguments in ([task + 1], [task, "--lead", "Bo"], [task, "--seed", -1], [task, "--ratios", -1, 1, 1]):
        assert bsee_release(*arguments).exit_code == 2


def test_the_command_copies_an_archive_out_of_a_bucket(site, bucket, tmp_path):
    assert bsee_release(site.task(triples(3, salience="1")), "--out", tmp_path / "release.zip").exit_code == 0
    assert "train.jsonl" in unzipped((tmp_path / "release.zip").read_bytes())
