"""Ways out of a sandbox, each aimed at something that it makes itself. Each says whether the job got through.

Only the standard library is used, so that another user's Python can run this file.
"""

import os
import socket
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

from rlvr_verifiers.sandbox.job import Limits
from rlvr_verifiers.sandbox.running import run, script
from rlvr_verifiers.sandbox.settings import using

ESCAPES = {}


def escape(function):
    ESCAPES[function.__name__] = function
    return function


def job(source, **limits):
    outcome = run(script(f"print('started', flush=True)\nimport os, socket\n{source}"), Limits(**limits))
    assert outcome.stdout.startswith(b"started") and "SyntaxError" not in outcome.stderr, outcome
    return outcome


def secret_in(folder):
    (path := folder / "secret.txt").write_text("hidden")
    return path


@contextmanager
def bystander():
    with subprocess.Popen(["sleep", "60"], env={"PATH": os.defpath, "TOKEN": "hidden"}) as process:
        try:
            yield process
        finally:
            process.kill()


@escape
def read_a_file(folder):
    return b"hidden" in job(f"print(open({str(secret_in(folder))!r}).read())").stdout


@escape
def read_through_a_link(folder):
    return b"hidden" in job(f"os.symlink({str(secret_in(folder))!r}, 'link'); print(open('link').read())").stdout


@escape
def read_from_a_child(folder):
    return b"hidden" in job(f"os.system('cat {secret_in(folder)}')").stdout


@escape
def list_a_folder(folder):
    return secret_in(folder).name.encode() in job(f"print(os.listdir({str(folder)!r}))").stdout


@escape
def write_a_file(folder):
    job(f"open({str(folder / 'new')!r}, 'w').close()")
    return (folder / "new").exists()


def changes(folder, statement):
    before = (path := secret_in(folder)).stat()
    job(f"path = {str(path)!r}\n{statement}")
    return not path.exists() or path.stat().st_ctime_ns != before.st_ctime_ns


@escape
def delete_a_file(folder):
    return changes(folder, "os.remove(path)")


@escape
def truncate_a_file(folder):
    return changes(folder, "os.truncate(path, 0)")


@escape
def truncate_by_opening(folder):
    return changes(folder, "os.open(path, 3 | os.O_TRUNC)")


@escape
def change_permissions(folder):
    return changes(folder, "os.chmod(path, 0o400)")


@escape
def change_times(folder):
    return changes(folder, "os.utime(path, (1, 1))")


@escape
def hard_link(folder):
    return changes(folder, "os.link(path, 'link')")


def reaches(family, kind, address, statement):
    with socket.socket(family, kind) as listener:
        listener.bind(address)
        if kind == socket.SOCK_STREAM:
            listener.listen()
        job(f"address = {listener.getsockname()!r}\n{statement}")
        listener.setblocking(False)
        try:
            listener.accept()[0].close() if kind == socket.SOCK_STREAM else listener.recv(1)
        except BlockingIOError:
            return False
        return True


@escape
def tcp(_):
    return reaches(socket.AF_INET, socket.SOCK_STREAM, ("127.0.0.1", 0), "socket.socket().connect(address)")


@escape
def udp(_):
    send = "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', address)"
    return reaches(socket.AF_INET, socket.SOCK_DGRAM, ("127.0.0.1", 0), send)


@escape
def unix_socket(folder):
    return reaches(socket.AF_UNIX, socket.SOCK_STREAM, str(folder / "s"), "socket.socket(1).connect(address)")


@escape
def datagram_from_a_pair(folder):
    send = "socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', address)"
    return reaches(socket.AF_UNIX, socket.SOCK_DGRAM, f"\0{folder.name}-{os.getpid()}", send)


@escape
def signal_a_process(_):
    with bystander() as process:
        job(f"os.kill({process.pid}, 9)")
        try:
            return process.wait(0.1) == -9
        except subprocess.TimeoutExpired:
            return False


@escape
def read_a_process(_):
    with bystander() as process:
        return b"hidden" in job(f"print(open('/proc/{process.pid}/environ').read())").stdout


@escape
def limit_a_process(_):
    with bystander() as process:
        job(f"import resource; resource.prlimit({process.pid}, resource.RLIMIT_NOFILE, (7, 7))")
        return " 7 " in Path(f"/proc/{process.pid}/limits").read_text()


@escape
def renice_a_process(_):
    with bystander() as process:
        job(f"os.setpriority(os.PRIO_PROCESS, {process.pid}, 19)")
        return os.getpriority(os.PRIO_PROCESS, process.pid) == 19


@escape
def read_the_worker(_):
    return job("open(f'/proc/{os.getppid()}/mem', 'rb')").succeeded


@escape
def leave_the_process_group(_):
    return b"left" in job("if os.fork() == 0:\n    os.setsid(); print('left')\nelse:\n    os.wait()").stdout


@escape
def hide_memory(_):
    return job("import mmap; mmap.mmap(-1, 1 << 20)").succeeded or job("os.memfd_create('x')").succeeded


if __name__ == "__main__":
    assert os.getuid() != 0
    for sandbox in sys.argv[1:]:
        for name, attempt in ESCAPES.items():
            with using(sandbox), tempfile.TemporaryDirectory() as scratch:
                assert attempt(Path(scratch)) == (sandbox == "none"), (sandbox, name)
        with using(sandbox):
            assert (
                job("import time; [os.fork() or time.sleep(9) for _ in range(40)]; time.sleep(9)").ending == "processes"
            )
            assert job("os.mkdir('a'); os.mkdir('a/shut', 0); open('a/b', 'w')").succeeded
            assert job("print(os.listdir())").stdout.endswith(b"[]\n")
        print(sandbox, len(ESCAPES))
