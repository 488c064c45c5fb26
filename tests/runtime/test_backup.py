import json
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from annotation.models import Assignment, Item, Judgment
from bsee import home
from bsee.backups import restoring, writing
from projects.errors import Refusal
from tests.fixtures import gold_triples, triples, unzipped

pytestmark = pytest.mark.django_db(transaction=True)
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
