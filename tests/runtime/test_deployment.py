import shutil

import pytest

from benchmarks.faults import run_faults
from benchmarks.shared_sweep import run_sweep, site_with_two_workers
from tests.deployment import Deployment, compose_services
from tests.server import bsee

needs_redis = pytest.mark.skipif(not shutil.which("redis-server"), reason="install redis-server")


@needs_redis
def test_two_workers_share_a_sweep_and_one_finishes_it_when_the_other_is_killed(tmp_path):
    with site_with_two_workers(tmp_path) as site:
        _, checks = run_sweep(site, seeds=3, steps=200)
    assert [name for name, passed in checks.items() if not passed] == []


@needs_redis
def test_no_kill_under_load_loses_an_answer_or_leaves_half_a_release(tmp_path):
    with Deployment(tmp_path) as site:
        _, checks = run_faults(site, items=2000, annotators=3, think=0.5)
        assert [name for name, passed in checks.items() if not passed] == []
        health = site.services["worker"]["healthcheck"]["test"][2:]
        assert site.bsee("worker", *health).returncode == 0
        site.kill("worker")
        assert site.bsee("worker", *health).returncode == 1


@pytest.mark.parametrize("missing", ["POSTGRES_PASSWORD", "BSEE_SECRET_KEY"])
def test_the_compose_file_has_no_default_secret(missing):
    given = dict.fromkeys({"POSTGRES_PASSWORD", "BSEE_SECRET_KEY"} - {missing}, "chosen")
    with pytest.raises(KeyError, match=missing):
        compose_services(**given)


def test_every_service_has_a_health_check_and_only_the_web_has_a_port():
    services = compose_services(POSTGRES_PASSWORD="a", BSEE_SECRET_KEY="b")
    assert all("healthcheck" in service for service in services.values())
    assert [port for service in services.values() for port in service.get("ports", [])] == ["127.0.0.1:8000:8000"]


def test_a_worker_says_what_it_lacks(tmp_path):
    result = bsee("worker", home=tmp_path)
    assert (result.returncode, "DATABASE_URL" in result.stderr) == (2, True)


def test_one_https_url_makes_djangos_deployment_check_clean(tmp_path):
    env = {"BSEE_PUBLIC_URL": "https://bsee.example.org", "BSEE_HOST": "0.0.0.0"}
    result = bsee("check", "--deploy", "--fail-level", "WARNING", home=tmp_path, env=env)
    assert result.returncode == 0, result.stderr
