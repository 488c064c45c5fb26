"""Judgments a second from annotators who never pause: three questions, overlap 3, real triples.

One cycle is the PUT that saves an answer and claims more items, sent as the desk page sends it.
"""

import argparse
import re
import time
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from benchmarks import audits
from benchmarks.client import Client, loopback_url
from benchmarks.crowd import annotate
from benchmarks.harness import finish, lead_of_new_site, limit_time, percentiles
from benchmarks.peers import PEERS, measure_peer, ratios
from benchmarks.task import SalienceTask
from benchmarks.triples import distinct_triples, real_lines
from bsee.home import ROOT

ANNOTATORS = 20
SECONDS = 20


def desk_claim() -> int:
    """Read from the page's own code, so that the two cannot drift apart."""
    for module in (ROOT / "static/js/desk").rglob("*.js"):
        if found := re.search(r"const ITEMS_AHEAD = (\d+);", module.read_text(encoding="utf-8")):
            return int(found[1])
    raise SystemExit("The desk's modules no longer define ITEMS_AHEAD.")


def measure(lead: Client, triples: bytes, options: argparse.Namespace) -> tuple[dict[str, Any], dict[str, bool]]:
    claim = 1 if options.token else desk_claim()
    task = SalienceTask(lead)
    start = time.perf_counter()
    added = task.add(triples)["added"]
    import_seconds = time.perf_counter() - start
    people = [task.invite(token=options.token) for _ in range(options.annotators)]
    shift = annotate(task.id, people, seconds=options.seconds, claim=claim)
    exported = task.judgments()
    figures = {
        "items": added,
        "import_s": round(import_seconds, 1),
        "annotators": len(people),
        "authentication": "token" if options.token else "session",
        "claim": claim,
        "wall_s": round(shift.seconds, 1),
        "acknowledged": len(shift.acknowledged),
        "stored": audits.judgments_by_item(exported).total(),
        "lost": audits.lost(shift.acknowledged, exported),
        "per_s": round(len(shift.acknowledged) / shift.seconds, 1),
        **percentiles([answer.milliseconds for answer in shift.acknowledged]),
        "errors": shift.error_counts,
    }
    return figures, audits.judgment_checks(shift.acknowledged, exported, task.overlap) | {
        "every_item_was_imported": added == options.items,
        "nobody_ran_out_of_items": not shift.out_of_items,
        "no_errors": not shift.errors,
    }


def parse_options(arguments: list[str] | None = None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.throughput", description=__doc__)
    parser.add_argument("--items", type=int, default=20_000)
    parser.add_argument("--annotators", type=int, default=ANNOTATORS)
    parser.add_argument("--seconds", type=float, default=SECONDS)
    parser.add_argument("--token", action="store_true", help="use API tokens, and claim one item at a time")
    parser.add_argument("--peers", nargs=2, type=Path, metavar=("SCRIPT", "FOLDER"), help="then measure each peer")
    parser.add_argument("--url", type=loopback_url, help="add a project to this running server on loopback")
    parser.add_argument("--lead-token", help="for --url, from `bsee token NAME`")
    parser.add_argument("--time-limit", type=int, default=1800, metavar="SECONDS")
    options = parser.parse_args(arguments)
    if bool(options.url) != bool(options.lead_token):
        parser.error("--url and --lead-token go together")
    if options.peers and (options.annotators, options.seconds) != (ANNOTATORS, SECONDS):
        parser.error(f"the peers are measured with {ANNOTATORS} annotators for {SECONDS} seconds, so we must be too")
    if options.peers and not options.peers[0].is_file():
        parser.error(f"there is no script {options.peers[0]}")
    return options


def main() -> None:
    options = parse_options()
    limit_time(options.time_limit)
    triples = distinct_triples(real_lines("triples.jsonl"), options.items)
    with nullcontext(Client(options.url, options.lead_token)) if options.url else lead_of_new_site() as lead:
        figures, checks = measure(lead, triples, options)
    if options.peers:
        script, folder = options.peers
        peers = {peer: measure_peer(script, peer, folder, options.items) for peer in PEERS}
        figures |= {"peers": peers, "ratios": {peer: ratios(figures, theirs) for peer, theirs in peers.items()}}
        checks["every_peer_was_measured"] = all(theirs["per_s"] for theirs in peers.values())
    finish(figures, checks)


if __name__ == "__main__":
    main()
