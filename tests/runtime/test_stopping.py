import subprocess
import sys

import pytest

from bsee.home import ROOT

SCRIPT = """
import signal, sys
from bsee.embedded.stopping import StopSignals

class Finalized:
    def __del__(self):
        signal.raise_signal(signal.Signals[sys.argv[1]])

signal.signal(signal.SIGHUP, getattr(signal, sys.argv[2]))
with StopSignals() as stop:
    try:
        Finalized()
        stop.sleep(0)
        print("went on")
    finally:
        signal.raise_signal(signal.SIGINT)
        print("cleaned up")
"""


def outcome(name, hangups="SIG_DFL"):
    result = subprocess.run([sys.executable, "-c", SCRIPT, name, hangups], cwd=ROOT, capture_output=True, text=True)
    return result.returncode, result.stdout


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_signal_inside_a_finalizer_is_not_lost_and_a_second_one_spares_the_cleanup(name):
    assert outcome(name) == (0, "cleaned up\n")


def test_under_nohup_the_server_outlives_its_terminal():
    assert outcome("SIGHUP", hangups="SIG_IGN")[1].startswith("went on")
