"""What the machine does to a job is never a reply's fault, and what a reply does to itself never stops a run."""

import json
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import cycle
from pathlib import Path

import pytest

from rlvr_verifiers import SQL, PythonTests, SandboxError, Stdio, Verilog
from rlvr_verifiers.reading.fences import fenced
from rlvr_verifiers.sandbox.job import Job
from tests.helpers import ROOT, judge, processes_in, wait_until

SANDBOXES = ("bubblewrap", "landlock")
ECHO = Stdio(["4"], ["8"])
DOUBLES = PythonTests(["f"], ["assert f(4) == 8"])
PAUSE = "import time; time.sleep(0.1)\n"
COUNTING = "WITH RECURSIVE r(i) AS (SELECT n FROM t UNION ALL SELECT i + 1 FROM r WHERE i < 3e5) SELECT max(i) FROM r"
INVERTER = "module TopModule(input a, output y); assign y = ~a; endmodule"
RIGHT = {
    "program": (ECHO, f"{PAUSE}print(8)"),
    "function": (DOUBLES, f"def f(n):\n    {PAUSE}    return 2 * n"),
    "query": (SQL(COUNTING, ["CREATE TABLE t(n); INSERT INTO t VALUES (1)"]), COUNTING),
    "c": (Stdio(["4"], ["8"], "c"), '#include <stdio.h>\n#include <unistd.h>\nint main() { usleep(1e5); puts("8"); }'),
    "verilog": (Verilog(INVERTER), INVERTER),
}


def verdict(verifier, code):
    return judge(verifier, fenced(code, verifier.fence_tags[0]))


def kill_started_jobs(monkeypatch, count, number=signal.SIGKILL):
    """Sends the signal to the first process of the next `count` jobs, and spares their workers."""
    start, left = Job.start, [count]

    def start_and_kill(job, request):
        processes = processes_in(job.worker.folder.path)
        [leader] = [pid for pid in processes if parent_of(pid) in processes][-1:]
        start(job, request)
        if left[0] > 0:
            left[0] -= 1
            with suppress(ProcessLookupError):
                os.kill(leader, number)

    monkeypatch.setattr(Job, "start", start_and_kill)
    return left


def parent_of(pid):
    return int(Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[1])


@pytest.mark.parametrize(("kind", "sandbox"), list(zip(RIGHT, cycle(SANDBOXES))), indirect=["sandbox"])
def test_a_job_killed_from_outside_is_tried_again_and_then_raises(sandbox, monkeypatch, kind):
    assert verdict(*RIGHT[kind])
    left = kill_started_jobs(monkeypatch, 1, signal.SIGTERM)
    assert verdict(*RIGHT[kind]) and left == [0]
    left[0] = 1_000
    with pytest.raises(SandboxError, match="failed twice"):
        verdict(*RIGHT[kind])


def test_a_function_killed_in_a_call_is_tried_again(sandbox, work):
    code = "import os, time\ndef f(n):\n    open('busy', 'w').close()\n    time.sleep(0.3)\n    return 2 * n"
    with ThreadPoolExecutor(1) as pool:
        result = pool.submit(verdict, DOUBLES, code)
        wait_until(lambda: list(work.glob("*/busy")))
        processes = processes_in(next(work.glob("*/busy")).parent)
        os.kill([pid for pid in processes if parent_of(pid) in processes][-1], signal.SIGKILL)
        assert result.result()


SUICIDES = {
    "kill": "os.kill(os.getpid(), 9)",
    "its group": "os.kill(0, 15)",
    "a thread's signal": "signal.raise_signal(signal.SIGHUP)",
    "by its child": "os.fork() or os.kill(os.getppid(), 9); time.sleep(0.2)",
    "a limit on time": "resource.setrlimit(resource.RLIMIT_CPU, (0, 0)); sum(range(10**7))",
    "a child's last signal": "ctypes.CDLL(None).syscall(56, 9, 0, 0, 0, 0) or os._exit(0); time.sleep(0.2)",
}


def test_a_reply_that_kills_itself_gets_its_verdict(sandbox):
    imports = "import ctypes, os, resource, signal, time\n"
    for way, code in SUICIDES.items():
        assert verdict(ECHO, imports + code).status == "wrong", way
        assert verdict(DOUBLES, f"{imports}def f(n): {code}").status == "wrong", way


@pytest.mark.parametrize("sandbox", ["landlock on an old kernel", "none"], indirect=True)
def test_so_it_does_under_the_other_sandboxes(sandbox):
    assert verdict(ECHO, "import os; os.kill(os.getpid(), 9)").status == "wrong"


@pytest.mark.parametrize("words", ["No space left on device", "Killed signal terminated program cc1"])
def test_a_reply_cannot_pass_its_compile_error_off_as_the_machines(words):
    assert verdict(Stdio(["4"], ["8"], "c"), f"#error {words}").feedback.startswith("Compile error")


def test_a_compiler_that_is_killed_on_every_try_raises(tmp_path, monkeypatch):
    # It reports a killed child for large sources alone, as under the out-of-memory killer.
    script = "if grep -q large main.sh; then echo Killed; exit 137; fi"
    entry = f'[shell]\nsource = "main.sh"\ncompile = ["sh", "-c", "{script}"]\nrun = ["sh", "main.sh"]\n'
    (tmp_path / "languages.toml").write_text(f'{entry}sample = "echo 42"')
    monkeypatch.setenv("RLVR_LANGUAGES", str(tmp_path / "languages.toml"))
    assert verdict(Stdio(["4"], ["8"], "shell"), "echo 8")
    with pytest.raises(SandboxError, match="keeps killing sh"):
        verdict(Stdio(["4"], ["8"], "shell"), "echo 8 # large")


ON_A_SMALL_DISK = """
import json, os, sys
from rlvr_verifiers import SandboxError, configure_sandbox
from tests.verifiers.code.test_machine_faults import ECHO, RIGHT, verdict
configure_sandbox(folder=sys.argv[1])
def outcome(verifier, code):
    try:
        return verdict(verifier, code).status
    except SandboxError as error:
        return "full" if "is full" in str(error) or "No space" in str(error) else str(error)
def leave(size):
    with open(sys.argv[1] + "/filler", "wb") as file:
        disk = os.statvfs(sys.argv[1])
        os.posix_fallocate(file.fileno(), 0, disk.f_bavail * disk.f_frsize - size)
cases = [RIGHT["verilog"], RIGHT["c"], (ECHO, "open('x', 'w').write('x' * 99_000); print(8)")]
results = {"roomy": [outcome(*case) for case in cases]}
results["filled by the reply"] = [outcome(ECHO, "file = open('x', 'wb')\\nwhile True: file.write(bytes(1 << 20))")]
for size in (0, 12, 28):
    leave(size << 10)
    results[size] = [outcome(*case) for case in cases]
print(json.dumps(results))
"""


def test_a_full_disk_raises_unless_the_reply_filled_it(tmp_path):
    mount = ["unshare", "-rm", "sh", "-c", f'mount -t tmpfs -o size=24m none {tmp_path} && exec "$@"', "sh"]
    if subprocess.run([*mount, "true"], capture_output=True).returncode:
        pytest.skip("a small disk needs user namespaces")
    ran = subprocess.run([*mount, sys.executable, "-c", ON_A_SMALL_DISK, tmp_path], capture_output=True, cwd=ROOT)
    assert ran.returncode == 0, ran.stderr.decode()
    full = dict.fromkeys(("0", "12", "28"), ["full"] * 3)
    assert json.loads(ran.stdout) == {"roomy": ["correct"] * 3, "filled by the reply": ["wrong"], **full}
