"""Two workers, with no folder in common but the file store, share one experiment. One of them is killed in mid-run.

The encoder is tiny and random, so the times are those of the plumbing.
"""

import tempfile
import time
from pathlib import Path
from typing import Any

import click

from benchmarks import audits
from benchmarks.client import Client
from benchmarks.faults import made_up_triples
from benchmarks.harness import finish, forget_other_sites, limit_time
from benchmarks.task import SalienceTask
from tests.deployment import Deployment
from tests.server import wait_until
from tests.tiny_encoder import build_tiny_encoder

WORKERS = ("worker", "worker2")


def site_with_two_workers(folder: Path, **env: str) -> Deployment:
    encoder = build_tiny_encoder(folder / "encoder", characters="")
    return Deployment(folder, WORKERS, {"BSEE_ENCODER": str(encoder), "OMP_NUM_THREADS": "1"} | env)


def run_sweep(site: Deployment, seeds: int, steps: int) -> tuple[dict[str, Any], dict[str, bool]]:
    task = SalienceTask(Client(site.url, site.bsee("web", "token", "Benchmark").stdout.strip()))
    task.add(made_up_triples(100, salience=lambda n: n % 2))
    task.run("releases", split="random")
    asked = {"models": [{"model": "kg-bert", "epochs": 100, "max_steps": steps}], "seeds": list(range(seeds))}
    job = task.lead.call("POST", f"tasks/{task.id}/experiments/", asked)

    def runs() -> list[dict[str, Any]]:
        return task.lead.call("GET", f"experiments/{job['experiment']}/")["runs"]

    def states() -> list[str]:
        return [run["state"] for run in runs()]

    at_kill = wait_until(lambda: ((found := states()).count("running") == 2 or set(found) == {"done"}) and found, 180)
    site.kill(WORKERS[1])
    killed = time.perf_counter()
    (compared,) = task.lead.result_of(job)["comparison"]
    figures = {"runs_at_the_kill": at_kill, "finished_s": round(time.perf_counter() - killed, 1)}
    models = [audits.unzipped(task.lead.download(f"runs/{run['id']}/model/")) for run in runs()]
    return figures, {
        "both_workers_trained_at_once": at_kill.count("running") == 2,
        "every_seed_is_compared_once": sorted(compared["runs"]) == [run["id"] for run in runs()],
        "every_run_has_a_model_of_its_own": len({model["weights.safetensors"] for model in models}) == seeds,
    }


@click.command(help=__doc__)
@click.option("--seeds", default=6, show_default=True)
@click.option("--steps", default=300, show_default=True)
@click.option("--files", help="The file store, such as s3://bucket/bsee. By default a folder.")
@click.option("--time-limit", default=600, show_default=True)
def main(seeds: int, steps: int, files: str | None, time_limit: int) -> None:
    limit_time(time_limit)
    forget_other_sites()
    store = {"BSEE_FILES": files} if files else {}
    with (
        tempfile.TemporaryDirectory(prefix="bsee-benchmark-") as folder,
        site_with_two_workers(Path(folder), **store) as site,
    ):
        figures, checks = run_sweep(site, seeds, steps)
    finish(figures, checks)


if __name__ == "__main__":
    main()
