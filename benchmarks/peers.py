"""Other annotation tools, measured by a script that is called as `SCRIPT PEER FOLDER ITEMS`.

The script serves the peer, loads it, and ends its output with a line of JSON that has `per_s` and `p95_ms`.
"""

import json
import os
import signal
import subprocess
from pathlib import Path
from typing import Any

PEERS = ("potato", "label-studio")


def measure_peer(script: Path, peer: str, folder: Path, items: int) -> dict[str, Any]:
    command = [str(script.resolve()), peer, str(folder), str(items)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, start_new_session=True) as process:
        try:
            output = process.communicate()[0]
        except BaseException:
            os.killpg(process.pid, signal.SIGTERM)
            raise
    if process.returncode or not output.strip():
        return {"per_s": None, "p95_ms": None, "failure": f"exit status {process.returncode}"}
    return json.loads(output.strip().splitlines()[-1])


def ratios(ours: dict[str, Any], peer: dict[str, Any]) -> dict[str, float | None]:
    """Ours over theirs: higher is better for `per_s`, and lower for `p95_ms`."""
    return {key: round(ours[key] / peer[key], 3) if ours[key] and peer[key] else None for key in ("per_s", "p95_ms")}
