"""Run `rlvr` as a user would, and measure it from outside."""

import subprocess
import sys
import time
from contextlib import suppress

import psutil

RLVR = [sys.executable, "-m", "rlvr_envs"]


def megabytes(process: psutil.Process) -> float:
    """Resident, with all its children."""
    total = 0
    with suppress(psutil.Error):
        for each in (process, *process.children(recursive=True)):
            total += each.memory_info().rss
    return total / 1e6


def measured(*arguments: object) -> tuple[float, float]:
    """Seconds, and the most megabytes at any time."""
    started, peak = time.perf_counter(), 0.0
    process = psutil.Popen([*RLVR, *map(str, arguments)], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    while process.poll() is None:
        peak = max(peak, megabytes(process))
        with suppress(psutil.TimeoutExpired):
            process.wait(0.5)
    assert process.returncode == 0, process.stderr.read()
    return time.perf_counter() - started, peak
