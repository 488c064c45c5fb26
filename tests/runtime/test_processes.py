import socket
import subprocess
import sys
import threading

import psutil

from bsee.embedded import processes
from bsee.embedded.address import Address
from tests.server import wait_until

LAST_THREAD_LINGERS = """
import ctypes, sys, threading
threading.Thread(target=sys.stdin.read).start()
ctypes.CDLL(None).pthread_exit(None)
"""


def test_a_process_is_alive_until_its_last_thread_has_let_go_of_its_ports():
    with subprocess.Popen([sys.executable, "-c", LAST_THREAD_LINGERS], stdin=subprocess.PIPE) as child:
        process = psutil.Process(child.pid)
        try:
            wait_until(lambda: process.status() == psutil.STATUS_ZOMBIE)
            assert processes.is_alive(process)
        finally:
            child.kill()
        assert wait_until(lambda: not processes.is_alive(process))


def test_a_port_that_a_dying_server_still_holds_is_waited_for():
    with socket.create_server(("127.0.0.1", 0)) as dying:
        address = Address(*dying.getsockname())
        threading.Timer(0.3, dying.close).start()
        assert address.claimable_ip() == "127.0.0.1"
