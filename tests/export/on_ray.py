"""Run `rlvr` on two Ray nodes, and kill a busy worker. For a new network and process namespace only."""

import fcntl
import os
import secrets
import socket
import struct
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

SET_INTERFACE_FLAGS, UP = 0x8914, 1
ADDRESS = "127.0.0.1:6379"


def workers_by_node():
    """As Ray titles them while they work."""
    found = {}
    for process in psutil.process_iter(["cmdline", "ppid"]):
        if "".join(process.info["cmdline"] or ()).startswith("ray::_work"):
            found[process.info["ppid"]] = process
    return found


assert os.getpid() == 1 and not any(interface.isup for interface in psutil.net_if_stats().values())
fcntl.ioctl(socket.socket(), SET_INTERFACE_FLAGS, struct.pack("16sH22x", b"lo", UP))
os.environ |= {"RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "1", "RAY_ADDRESS": ADDRESS}
os.environ["RAY_AUTH_TOKEN"] = secrets.token_hex(32)
start = [Path(sys.executable).with_name("ray"), "start", "--num-cpus=1", "--object-store-memory=100000000"]
with TemporaryDirectory(prefix="ray", ignore_cleanup_errors=True) as folder:
    head = ["--head", "--port=6379", "--include-dashboard=false", f"--temp-dir={folder}"]
    for number, role in enumerate((head, [f"--address={ADDRESS}"]), 1):
        subprocess.run([*start, *role, f"--node-ip-address=127.0.0.{2 * number}"], check=True)
    run = subprocess.Popen([sys.executable, "-m", "rlvr_envs", *sys.argv[1:], "--ray", "-o", "d"])
    nodes = set()
    while len(nodes) < 2 or not (busy := workers_by_node()) or len(list(Path("d").glob(".unfinished/chunks/*"))) < 20:
        assert run.poll() is None, "the run ended before both nodes had worked"
        nodes |= workers_by_node().keys()
        time.sleep(0.01)
    busy.popitem()[1].kill()
    sys.exit(run.wait())
