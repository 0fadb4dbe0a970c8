"""The sandbox's speed beside a plain subprocess, and its verdicts and tidiness under load."""

import argparse
import os
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from statistics import median
from time import perf_counter

from rlvr_verifiers import PythonTests, configure_sandbox, verify
from rlvr_verifiers.sandbox.job import Limits
from rlvr_verifiers.sandbox.pool import close_pools
from rlvr_verifiers.sandbox.running import run, script
from rlvr_verifiers.sandbox.view import PYTHON
from rlvr_verifiers.spec import Spec

PROGRAM = "print(sum(map(int, input().split())))"
KINDS = {
    "right": (850, "return x + {n}", "Correct"),
    "wrong": (100, "return x - {n} - 1", "wrong value"),
    "raising": (15, "return 1 // 0", "ZeroDivisionError"),
    "crashing": (10, "import ctypes; ctypes.string_at(0)", "ended early"),
    "exiting": (10, "import os; os._exit(0)", "ended early"),
    "hungry": (6, "return len([bytearray(1 << 24) for _ in range(999)])", "memory"),
    "endless": (5, "while True: pass", "time-out"),
    "forking": (3, "import os, time; [os.fork() or time.sleep(60) for _ in range(50)]", "processes"),
    "sleeping": (1, "import time; time.sleep(60)", "time-out"),
}
"""How many in a thousand, the function's body, and what the feedback must say."""


def plain(*python):
    return subprocess.run([*python, "-c", PROGRAM], input=b"2 3", capture_output=True).stdout


def isolated():
    return run(script(PROGRAM), Limits(), b"2 3").stdout


def seconds_each(job, count, threads):
    with ThreadPoolExecutor(threads) as pool:
        started = perf_counter()
        assert set(pool.map(lambda _: job(), range(count))) == {b"5\n"}
        return (perf_counter() - started) / count


def speed(threads):
    seconds_each(isolated, 50, threads)
    jobs = {isolated: 400, partial(plain, sys.executable): 100, partial(plain, PYTHON, "-S"): 100}
    rounds = [[1e3 * seconds_each(job, count, threads) for job, count in jobs.items()] for _ in range(5)]
    ours, usual, bare = map(median, zip(*rounds, strict=True))
    print(
        f"  {threads} at once: {ours:.2f} ms a job; subprocess {usual:.1f} ms, {usual / ours:.1f}x; "
        f"with -S {bare:.1f} ms, {bare / ours:.1f}x"
    )


def judge(number):
    kinds = [kind for kind, (share, _, _) in KINDS.items() for _ in range(share)]
    _, body, expected = KINDS[kind := kinds[number * 617 % len(kinds)]]
    tests = PythonTests(["f"], [f"assert f(1) == {number + 1}"], seconds=0.5, memory_mb=128)
    verdict = verify(Spec(tests).to_dict(), f"```python\ndef f(x):\n    {body.format(n=number)}\n```")
    return kind, expected in verdict.feedback and verdict.correct == (kind == "right")


def processes_in(folder):
    count = 0
    for link in Path("/proc").glob("[0-9]*/cwd"):
        try:
            count += str(link.readlink()).startswith(folder)
        except OSError:
            continue
    return count


def load(jobs, folder):
    close_pools()
    descriptors, started = len(list(Path("/proc/self/fd").iterdir())), perf_counter()
    with ThreadPoolExecutor(32) as pool:
        results = Counter(pool.map(judge, range(jobs)))
    taken = perf_counter() - started
    close_pools()
    wrong = {kind: count for (kind, right), count in results.items() if not right}
    print(f"  {jobs:,} replies from 32 threads in {taken:.0f} s; wrong verdicts: {wrong or 0}")
    leaked = len(list(Path("/proc/self/fd").iterdir())) - descriptors
    print(f"  left: {processes_in(folder)} processes, {leaked} descriptors, {len(list(Path(folder).iterdir()))} files")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int, default=10_000)
    arguments = parser.parse_args()
    for sandbox in ("bubblewrap", "landlock"):
        with tempfile.TemporaryDirectory() as work:
            print(sandbox)
            configure_sandbox(sandbox, folder=work)
            speed(1)
            speed(len(os.sched_getaffinity(0)))
            load(arguments.jobs, work)
