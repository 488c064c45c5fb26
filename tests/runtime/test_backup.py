import hashlib
import json
import zipfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from django.db import connection

from annotation.models import Assignment, Item, Judgment, Seat
from bsee import home
from bsee.backups import restoring, writing
from bsee.embedded.site import migrate_schema
from projects.accounts import lead_token
from projects.errors import Refusal
from tests.fixtures import Person, gold_triples, triples, unzipped
from tests.server import bsee

pytestmark = pytest.mark.django_db(transaction=True)
# Made by version 0.1.0: 14 triples, 12 of them judged by two people after their test, and a release.
FIRST_VERSION = Path(__file__).with_name("backup-0.1.0.zip")
AWKWARD = "tab\t, \\N, \\. and 雨鞋"


def empty_the_site(settings, folder):
    settings.MEDIA_ROOT = folder
    with connection.cursor() as cursor:
        cursor.execute("TRUNCATE projects_user, projects_project CASCADE")


def rewritten(path, change):
    files = unzipped(path.read_bytes())
    change(files)
    with zipfile.ZipFile(path.with_name("changed.zip"), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path.with_name("changed.zip")


def test_a_backup_made_while_someone_answers_restores_whole_and_work_goes_on(site, settings, tmp_path, monkeypatch):
    task = site.task(triples(8, subject=lambda n: f"{AWKWARD} {n}"), gold_triples(10))
    site.bo.work(task, limit=16)
    result, release = site.ada.release(task, split="random")
    judgments, write_table = site.ada.judgments(task), writing._write_table

    def answer():
        site.bo.work(task, limit=1)
        connection.close()

    def between_two_tables(archive, table):
        if table == "annotation_item":
            with ThreadPoolExecutor(1) as pool:
                pool.submit(answer).result()
        return write_table(archive, table)

    monkeypatch.setattr(writing, "_write_table", between_two_tables)
    writing.back_up(backup := tmp_path / "备份.zip")
    assert len(site.ada.judgments(task)) == len(judgments) + 3
    assert backup.stat().st_mode & 0o077 == 0
    after_the_backup = Assignment.objects.latest("pk").pk
    with pytest.raises(Refusal, match="already has data"):
        restoring.restore(backup)

    empty_the_site(settings, tmp_path / "elsewhere")
    restoring.restore(backup)
    assert site.ada.judgments(task) == judgments
    assert unzipped(site.ada.get(f"releases/{result['release']}/archive/")) == release
    assert Item.objects.work().filter(taken=1).count() == 6
    assert site.bo.claim(task)[0]["id"] > after_the_backup
    assert len(site.bo.work(task)) == 2
    assert home.secret_key() == settings.SECRET_KEY


def test_a_damaged_or_newer_backup_is_refused_and_leaves_nothing(site, settings, tmp_path):
    site.bo.work(site.task(triples(2)))
    writing.back_up(backup := tmp_path / "backup.zip")
    empty_the_site(settings, tmp_path / "elsewhere")

    def from_the_future(files):
        manifest = json.loads(files["manifest.json"])
        files["manifest.json"] = json.dumps(manifest | {"migrations": [["annotation", "9999_later"]]})

    for change, cause in (
        (from_the_future, "newer version"),
        (lambda files: files.pop("manifest.json"), "not a whole backup"),
        (lambda files: files.update({"files/../outside": "x"}), "not a whole backup"),
    ):
        with pytest.raises(Refusal, match=cause):
            restoring.restore(rewritten(backup, change))
        assert not Judgment.objects.exists()
    backup.write_bytes(backup.read_bytes()[:-100])
    with pytest.raises(Refusal, match="not a whole backup"):
        restoring.restore(backup)
    assert not (tmp_path / "outside").exists()


def test_what_the_first_version_stored_opens_whole(site, settings, tmp_path):
    empty_the_site(settings, tmp_path / "restored")
    restoring.restore(FIRST_VERSION)
    migrate_schema()
    ada = Person(lead_token("Ada"))
    (task,) = (each["id"] for each in ada.get("tasks/")["results"])
    (release,) = ada.get(f"tasks/{task}/releases/")["results"]
    judgments = ada.judgments(task)
    assert Counter(row["worker"] for row in judgments if row["question"] == "salience") == {"Bo": 12, "Cy": 12}
    assert ada.get(f"tasks/{task}/agreement/")["questions"]["salience"]["fleiss_kappa"] == 1
    assert hashlib.sha256(ada.get(f"releases/{release['id']}/archive/")).hexdigest() == release["sha256"]
    assert all(Seat.objects.filter(member__name=name, active_seconds__gt=0).exists() for name in ("Bo", "Cy"))
    assert [item["subject"] for item in ada.work(task)] == ["雨鞋 12", "雨鞋 13"]


def test_the_commands_restore_into_a_new_home_and_back_it_up_again(tmp_path):
    restored = bsee("restore", FIRST_VERSION, home=tmp_path / "new")
    assert restored.returncode == 0, restored.stderr
    assert bsee("backup", tmp_path / "again.zip", home=tmp_path / "new").returncode == 0
    before, after = unzipped(FIRST_VERSION.read_bytes()), unzipped((tmp_path / "again.zip").read_bytes())
    kept = [name for name in before if name.startswith(("files/", "secret_key"))]
    assert len(kept) == 2
    assert [after[name] for name in kept] == [before[name] for name in kept]
    assert after["tables/annotation_judgment"].count(b"\n") == 44
