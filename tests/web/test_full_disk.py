import resource
from contextlib import contextmanager

from django.db import OperationalError

from annotation import judging
from projects.storage import DurableStorage
from tests.fixtures import run_jobs, triples


@contextmanager
def no_file_larger_than(size):
    """The kernel refuses the write, as it does on a full disk."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def test_a_release_that_does_not_fit_fails_visibly_and_can_be_tried_again(site, settings, monkeypatch):
    task = site.task(triples(30, salience=lambda n: n % 2))
    save = DurableStorage._save

    def on_a_full_disk(*arguments):
        with no_file_larger_than(500):
            return save(*arguments)

    job = site.ada.post(f"tasks/{task}/releases/", {"split": "random"})
    with monkeypatch.context() as patch:
        patch.setattr(DurableStorage, "_save", on_a_full_disk)
        assert "could not be stored" in site.ada.finish(job)["error"]
    assert site.ada.get(f"tasks/{task}/releases/")["count"] == 0
    assert not list(settings.MEDIA_ROOT.rglob("*.zip"))
    site.ada.post(f"jobs/{job['id']}/retry/")
    run_jobs()
    assert site.ada.get(f"tasks/{task}/releases/")["count"] == 1


def test_an_answer_that_the_database_could_not_take_is_to_be_sent_again(site, monkeypatch):
    def refuse(*_, **__):
        raise OperationalError("could not extend file: No space left on device")

    (held,) = site.bo.claim(site.task(triples(1)))
    monkeypatch.setattr(judging, "save_answers", refuse)
    assert site.bo.answer(held, status=503) == {"detail": "The database is not answering."}
