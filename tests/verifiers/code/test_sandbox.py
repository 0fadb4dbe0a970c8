import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pytest

import rlvr_verifiers
from rlvr_verifiers import RlvrError, SandboxError, configure_sandbox
from rlvr_verifiers.sandbox import folders
from rlvr_verifiers.sandbox.job import Limits
from rlvr_verifiers.sandbox.pool import close_pools, pool_for
from rlvr_verifiers.sandbox.running import command, in_sandbox, run, script
from rlvr_verifiers.sandbox.settings import current
from tests.helpers import assert_one_line_error, processes_in, wait_until
from tests.verifiers.code import escapes
from tests.verifiers.code.escapes import ESCAPES, job

EVERY_KIND = ["bubblewrap", "landlock", "bubblewrap on an old kernel", "landlock on an old kernel"]
SLEEPERS = "import time\n[os.fork() or time.sleep(60) for _ in range({})]\n"


@pytest.mark.parametrize("sandbox", [*EVERY_KIND, "none"], indirect=True)
def test_no_escape_works_that_works_without_a_sandbox(sandbox):
    for name, attempt in ESCAPES.items():
        with tempfile.TemporaryDirectory() as folder:
            assert attempt(Path(folder)) == (sandbox == "none"), name


@pytest.mark.skipif(os.getuid() != 0, reason="the other tests already run as an ordinary user")
def test_an_ordinary_user_is_confined_too():
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        shutil.copytree(Path(rlvr_verifiers.__file__).parent, Path(folder, "rlvr_verifiers"))
        shutil.copy(escapes.__file__, folder)
        # Root's own Python may lie where nobody else can read it.
        arguments = ["/usr/bin/python3", "escapes.py", "bubblewrap", "landlock", "none"]
        identity = {"user": 65534, "group": 65534, "extra_groups": [], "env": {"PATH": os.defpath}}
        result = subprocess.run(arguments, cwd=folder, capture_output=True, text=True, **identity)
    assert result.stdout.split()[::2] == arguments[2:], result.stderr


def test_a_job_inherits_no_variables_descriptors_packages_or_privileges(sandbox, monkeypatch):
    monkeypatch.setenv("TOKEN", "hidden")
    close_pools()
    assert b"hidden" not in job("print(os.environ, flush=True); os.system('env; cat /proc/self/environ')").stdout
    assert job("print([n for n in range(128) if os.path.exists(f'/dev/fd/{n}')])").stdout.endswith(b"[0, 1, 2]\n")
    assert "ModuleNotFoundError" in job("import pytest").stderr
    assert "Error" in job("open(os.path.dirname(os.__file__) + '/site-packages/README.txt')").stderr
    capabilities = "import ctypes; b = ctypes.create_string_buffer(24); ctypes.CDLL(None).capget(b'\\x22\\x05\\x08\\x20"
    capabilities += "\\0\\0\\0\\0', b); print(any(b.raw))"
    assert job(f"import sys; os.execv(sys.executable, [sys.executable, '-S', '-c', {capabilities!r}])").stdout.endswith(
        b"False\n"
    )


def test_named_packages_can_be_imported_but_not_changed(sandbox, work, tmp_path):
    (tmp_path / "helper.py").write_text("VALUE = 7")
    configure_sandbox(sandbox, folder=work, packages=[tmp_path])
    outcome = job("import helper; print(helper.VALUE); os.open(helper.__file__, os.O_TRUNC)")
    assert outcome.stdout.endswith(b"7\n") and outcome.code and (tmp_path / "helper.py").read_text()


@pytest.mark.parametrize("sandbox", [*EVERY_KIND, "none"], indirect=True)
def test_limits(sandbox, work):
    assert job("while True: pass", seconds=0.1).ending == "time"
    assert job("import time; time.sleep(60)", seconds=0.05).ending == "time"
    assert job("x = b'x' * (900 << 20)", memory=100 << 20).ending == "memory"
    assert "MemoryError" in job("bytearray(9 << 30)", memory=100 << 20).stderr
    shared_out = "import time\nfor _ in range(4):\n    if os.fork() == 0: x = b'x' * (60 << 20); break\ntime.sleep(60)"
    assert job(shared_out, memory=100 << 20).ending == "memory"
    assert job(SLEEPERS.format(40) + "time.sleep(60)", processes=8).ending == "processes"
    threads = "import threading, time\n[threading.Thread(target=time.sleep, args=[60]).start() for _ in range(12)]"
    assert job(threads, processes=4).ending == "processes"
    assert "too large" in job("open('f', 'wb').write(bytes(2 << 20))", file_bytes=1 << 20, output_bytes=999).stderr
    nameless = "import tempfile, time\nfiles = [tempfile.TemporaryFile() for _ in range(4)]\n"
    assert (
        job(nameless + "[f.write(bytes(1 << 19)) for f in files]; time.sleep(60)", file_bytes=1 << 20).ending == "files"
    )
    many_files = "import time\n[open(str(n), 'wb').write(bytes(1 << 19)) for n in range(9)]\ntime.sleep(60)"
    assert job(many_files, file_bytes=1 << 20).ending == "files"
    assert job("while True: print('x' * 999)", output_bytes=1 << 20).ending == "output"
    close_pools()
    assert not processes_in(work) and not list(work.iterdir())


def test_ordinary_programs_fit_within_the_limits(sandbox):
    assert job("for _ in range(30): os.system('true')", processes=4).succeeded
    forks = (
        "import time\nx = b'x' * (60 << 20)\nfor _ in range(3): os.fork() or (time.sleep(0.2), os._exit(0))\nos.wait()"
    )
    assert job(forks, memory=100 << 20).succeeded
    assert job("import asyncio, tempfile; asyncio.run(asyncio.sleep(0)); tempfile.mkstemp()").succeeded
    assert job("import sys; sys.stderr.write('x' * 30_000_000)").succeeded
    echoed = run(command(["/bin/cat", "/dev/stdin"], {}), Limits(), stdin := os.urandom(3_000_000))
    assert echoed.stdout == stdin and run(script(""), Limits(), stdin).succeeded


def test_nothing_survives_a_job(sandbox, work):
    litter = "import builtins\nbuiltins.mark = 1\nfor _ in range(1100): os.mkdir('d'); os.chdir('d')\n"
    for _ in range(2):
        job(litter + SLEEPERS.format(3))
    for _ in range(3):
        assert job("import builtins; print(os.listdir(), hasattr(builtins, 'mark'))").stdout.endswith(b"[] False\n")
    assert not list(work.glob("*/*"))
    # What is left are the workers, and the job that each has forked ahead.
    assert len(processes_in(work)) <= 2 * len(list(work.iterdir()))


@pytest.mark.parametrize("sandbox", EVERY_KIND, indirect=True)
def test_a_job_cannot_stop_its_worker(sandbox):
    attack = "for number in (2, 9, 15, 19):\n    try: os.kill(os.getppid(), number)\n    except OSError: pass"
    assert job(attack).succeeded and job("os.kill(os.getpid(), 9)").code == -9


def test_stuck_work_is_killed_and_waiting_is_free(sandbox):
    sources = ["while True: pass"] * 3 + ["print(8)"] * 100
    with ThreadPoolExecutor(32) as pool:
        outcomes = list(pool.map(lambda source: run(script(source), Limits(seconds=0.2)), sources))
    assert [outcome.stdout for outcome in outcomes] == [b""] * 3 + [b"8\n"] * 100


def test_waiting_for_a_core_is_free(work, fresh_python):
    code = """import os
from concurrent.futures import ThreadPoolExecutor
from rlvr_verifiers.sandbox.running import *
os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
busy = script("import time\\nwhile time.process_time() < 0.2: pass")
print({outcome.ending for outcome in ThreadPoolExecutor(12).map(run, [busy] * 12, [Limits(0.3)] * 12)})"""
    assert fresh_python("-c", code, RLVR_SANDBOX_WORKERS="12").stdout == "{'exit'}\n"


def test_a_dead_worker_is_replaced_and_a_second_death_raises(sandbox, work):
    def die(pool, deaths):
        with pool.job(script("import time; time.sleep(0.2); print(8)"), Limits()) as running:
            if next(deaths, False):
                for pid in processes_in(running.worker.folder.path):
                    with suppress(ProcessLookupError):
                        os.kill(pid, signal.SIGKILL)
            return running.finish().stdout

    once, twice = iter([True]), iter([True, True])
    assert in_sandbox(lambda pool: die(pool, once)) == b"8\n"
    with pytest.raises(SandboxError, match="failed twice"):
        in_sandbox(lambda pool: die(pool, twice))
    close_pools()
    wait_until(lambda: not processes_in(work))  # A killed worker cannot wait for its job to be gone.
    assert not list(work.iterdir())


def test_a_program_that_cannot_start_is_our_fault(sandbox):
    with pytest.raises(SandboxError, match="No such file"):
        run(command(["/absent"], {}), Limits())


def test_a_killed_scorer_leaves_no_process_and_its_folders_are_swept(sandbox, work, monkeypatch):
    source = "import os\n" + SLEEPERS.format(3) + "open('started', 'w'); time.sleep(60)"
    code = f"from rlvr_verifiers.sandbox.running import *\nrun(script({source!r}), Limits(60))"
    environment = os.environ | {"RLVR_SANDBOX": sandbox, "RLVR_SANDBOX_FOLDER": str(work)}
    with subprocess.Popen([sys.executable, "-c", code], env=environment) as scorer:
        wait_until(lambda: list(work.glob("*/started")))
        monkeypatch.setattr(folders, "_SECONDS_TO_LOCK", -1)
        folders.sweep(str(work))
        assert list(work.glob("*/started"))
        scorer.kill()
    wait_until(lambda: not processes_in(work))
    folders.sweep(str(work))
    assert not list(work.iterdir())


def test_a_forked_child_gets_workers_of_its_own(sandbox, fresh_python):
    code = """import os, sys
from rlvr_verifiers.sandbox.running import *
run(script(""), Limits())
child = os.fork()
assert all(run(script(f"print({child})"), Limits()).stdout == b"%d\\n" % child for _ in range(50))
sys.exit(os.wait()[1] if child else 0)"""
    result = fresh_python("-c", code, RLVR_SANDBOX=sandbox)
    assert (result.returncode, result.stderr) == (0, "")


def test_workers_outlive_the_thread_that_started_them(sandbox):
    with ThreadPoolExecutor(1) as pool:
        pool.submit(job, "").result()
    time.sleep(0.1)
    with pool_for(current()).job(script("print(8)"), Limits()) as running:
        assert running.finish().stdout == b"8\n"


FORBIDDING = """
import ctypes, os, struct, sys
from rlvr_verifiers.sandbox.inside import kernel, seccomp as s
code = [(s._LOAD, 0, 0, 0)]
if sys.argv[1] == "both":
    code += [(s._IF_EQUAL, 0, 1, 444), *s._give(s._ERROR | 38)]
rule = s._by_argument(0, [0], s._ALLOW, s._DENY, mask=s._NAMESPACES)
code += [(s._IF_EQUAL, 0, len(rule), kernel.number_of("clone")), *rule, *s._give(s._ALLOW)]
program = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *line) for line in code))
kernel.prctl(kernel.SET_NO_NEW_PRIVILEGES, 1)
kernel.prctl(22, 2, struct.pack("HP", len(code), ctypes.addressof(program)))
os.execv(sys.executable, [sys.executable, *sys.argv[2:]])
"""


def test_a_container_without_namespaces_falls_back_to_landlock(fresh_python):
    report = json.loads(fresh_python("-c", FORBIDDING, "namespaces", "-m", "rlvr_envs", "doctor", "--json").stdout)
    broken = {check["name"] for check in report["checks"] if not check["works"]}
    assert report["sandbox"] == "landlock" and broken - {"vllm"} == {"bubblewrap"}


def test_with_no_sandbox_code_is_refused_unless_the_user_insists(fresh_python):
    def without(*arguments):
        return fresh_python("-c", FORBIDDING, "both", *arguments)

    assert_one_line_error(without("-m", "rlvr_envs", "doctor"), "bubblewrap: ", "landlock: ", 'sandbox="none"')
    make = "import gymnasium as gym; env = gym.make('rlvr_envs:rlvr/Program-v0'%s); env.reset(seed=0); "
    make += "print(env.step(env.unwrapped.oracle())[1])"
    assert "SandboxError: no sandbox" in without("-c", make % "").stderr
    assert without("-c", make % ", sandbox='none'").stdout == "1.0\n"
    assert "unconfined" in without("-m", "rlvr_envs", "--sandbox", "none", "doctor").stdout
    assert without("-m", "rlvr_envs", "generate", "code", "-n", 7).stdout.count("\n") == 7


@pytest.mark.parametrize(
    ("variable", "value"),
    [("", "docker"), ("_WORKERS", "0"), ("_WORKERS", "two"), ("_FOLDER", "absent"), ("_PACKAGES", "absent")],
)
def test_a_bad_setting_is_named(monkeypatch, variable, value):
    monkeypatch.setenv(f"RLVR_SANDBOX{variable}", value)
    with pytest.raises(RlvrError, match=f"RLVR_SANDBOX{variable} "):
        current()
