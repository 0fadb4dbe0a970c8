"""The sandbox on a large machine, where a scorer holds many workers and files."""

import pytest

from tests.verifiers.code.escapes import job

PRELUDE = """import os, resource
from contextlib import ExitStack
from rlvr_verifiers.sandbox.running import *
"""
MANY_WORKERS = """pool = pool_for(current())
for _ in range(2):
    with ExitStack() as stack:
        jobs = [stack.enter_context(pool.job(script("print(8)"), Limits())) for _ in range(12)]
        print(sum(job.finish().stdout == b"8\\n" for job in jobs))
"""


@pytest.fixture
def scorer(sandbox, work, fresh_python):
    settings = {"RLVR_SANDBOX": sandbox, "RLVR_SANDBOX_FOLDER": str(work), "RLVR_SANDBOX_WORKERS": "12"}
    return lambda code: fresh_python("-c", PRELUDE + code, **settings)


def test_many_workers_fit_under_a_low_soft_limit(scorer):
    lower = "resource.setrlimit(resource.RLIMIT_NOFILE, (18, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))\n"
    result = scorer(lower + MANY_WORKERS)
    assert result.stdout == "12\n12\n", result.stderr


def test_a_hard_limit_that_is_too_low_is_named(scorer):
    held = """import socket
ours, theirs = socket.socketpair()
socket.send_fds(ours, [b"."], [0] * 200)
resource.setrlimit(resource.RLIMIT_NOFILE, (100, 100))
run(script(""), Limits())"""
    assert "ulimit -Hn" in scorer(held).stderr.splitlines()[-1]


def test_a_job_inherits_no_descriptor_from_a_scorer_with_many_files(scorer):
    probe = "import os\nfor n in range(1000):\n    try: os.fstat(n); print(n, end=' ')\n    except OSError: pass"
    result = scorer(f"files = [os.dup(0) for _ in range(600)]\nprint(run(script({probe!r}), Limits()).stdout)")
    assert result.stdout == "b'0 1 2 '\n", result.stderr


def test_a_job_may_open_few_files_and_cannot_ask_for_more(sandbox):
    assert job("import resource; print(resource.getrlimit(resource.RLIMIT_NOFILE))").stdout.endswith(b"(128, 128)\n")
