"""The scorer's handle on one warm worker process."""

import json
import os
import re
import select
import shutil
import signal
import socket
import subprocess
import sys
import sysconfig
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from rlvr_verifiers.sandbox import bubblewrap
from rlvr_verifiers.sandbox.folders import Folder
from rlvr_verifiers.sandbox.inside import wire
from rlvr_verifiers.sandbox.inside.syscalls import ARCHITECTURES
from rlvr_verifiers.sandbox.view import INSIDE, PYTHON, View

NEWEST_LANDLOCK = 6
"""Later versions add nothing that the system call filter leaves open."""
_SILENT_SECONDS = 120
"""Beyond a job's own limit. A worker that is silent for so long is stuck."""
_BOOT = f"import sys; sys.path.insert(0, {str(INSIDE.parent)!r}); from inside.supervisor import main; main()"
_ENVIRONMENT = {
    "PATH": "/usr/bin:/bin",
    "LC_ALL": "C.UTF-8",
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "OMP_NUM_THREADS": "1",
    "OPENSSL_CONF": "/dev/null",  # Node does not start if it is refused the usual one.
}


class WorkerDied(Exception):
    pass


class JobKilled(WorkerDied):
    """A signal ended the job, and none of our limits sent it."""


class DiskFull(WorkerDied):
    def __init__(self, folder: str) -> None:
        super().__init__(f"the disk of {folder} is full; free some room, or set RLVR_SANDBOX_FOLDER")


class Profile(NamedTuple):
    """What a worker fixes for all its jobs."""

    view: View
    counts_first: bool
    guards_signals: bool = False

    def own_exit_code(self, code: int, ending: str) -> int:
        """Of a job that has ended. Raises `JobKilled` for a signal that may have come from outside."""
        if ending == "exit" and -code in wire.OUTSIDE_SIGNALS and (can_guard_signals() or not self.guards_signals):
            raise JobKilled(f"something outside the sandbox sent a job {signal.Signals(-code).name}; is memory short?")
        # The guard has stopped it from killing itself.
        return -signal.SIGKILL if self.guards_signals and code == -signal.SIGSYS else code


class Worker:
    def __init__(self, kind: str, profile: Profile, parent_folder: str, packages: tuple[str, ...]) -> None:
        self.kind, self.profile = kind, profile
        self.folder = Folder(parent_folder)
        self.control, theirs = socket.socketpair()
        self.control.setblocking(True)  # Whatever the process's default time-out is.
        self._process: subprocess.Popen[bytes] | None = None
        self._job_id, self._is_ours = 0, True
        try:
            with theirs:
                theirs.setblocking(True)
                self._launch(theirs.fileno(), packages)
        except BaseException:
            self.close()
            raise

    def _launch(self, control: int, packages: tuple[str, ...]) -> None:
        folder = str(self.folder.path)
        command = [str(PYTHON), "-B", "-S", "-s", "-P", "-c", _BOOT, str(control)]
        if self.kind == "bubblewrap":
            if not (program := shutil.which("bwrap")):
                raise WorkerDied("bwrap is not installed")
            command = bubblewrap.prefix(program, self.profile.view, folder) + command
        # Cluster modules build Python so that it finds its own library only through this variable.
        libraries = {"LD_LIBRARY_PATH": sysconfig.get_config_var("LIBDIR")} if "LD_LIBRARY_PATH" in os.environ else {}
        self._process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            pass_fds=[control],
            env=_ENVIRONMENT | libraries,
            cwd="/",
            start_new_session=True,
        )
        config = {
            "kind": self.kind,
            "folder": folder,
            "readable": self.profile.view.readable,
            "hidden": self.profile.view.hidden,
            "python_path": packages,
            "environment": _ENVIRONMENT | {"HOME": folder, "TMPDIR": folder},
            "newest_landlock": NEWEST_LANDLOCK,
            "asks_before_starting": self.profile.counts_first and can_ask_before_starting(),
            "guards_signals": self.profile.guards_signals and can_guard_signals(),
        }
        with suppress(ConnectionError):  # Then it has failed, and says why when a job is asked of it.
            wire.send(self.control.fileno(), json.dumps(config).encode())

    def has_news(self, within_seconds: float = 0) -> bool:
        """Whether a job is waiting or, if one has been started, has ended."""
        poll = select.poll()
        poll.register(self.control, select.POLLIN)
        return bool(poll.poll(1000 * within_seconds))

    def next_job(self) -> list[int]:
        """The stdin, stdout, stderr and channel of a job that is confined and waiting."""
        self.wait_for([], 0)
        try:
            flags = getattr(socket, "MSG_CMSG_CLOEXEC", 0)
            message, ancillary, _, _ = self.control.recvmsg(wire.REPORT.size, socket.CMSG_SPACE(16), flags)
        except ConnectionError:
            message = b""
        if not message:
            raise WorkerDied(self._last_words())
        self._job_id = wire.REPORT.unpack(message)[0]
        descriptors = [descriptor for *_, data in ancillary for descriptor in memoryview(data).cast("i")]
        if len(descriptors) < 4:
            for descriptor in descriptors:
                os.close(descriptor)
            raise WorkerDied("this process has too many open files")
        return descriptors

    def order(self, message: bytes) -> None:
        if not self._is_ours:
            raise WorkerDied("it belongs to the process that forked this one")
        try:
            self.control.sendall(message)
        except ConnectionError:
            raise WorkerDied(self._last_words()) from None

    def ending(self) -> tuple[int, str]:
        """The exit code of the job, and why it ended. All its processes are gone."""
        self.wait_for([], 0)
        try:
            code, ending = wire.REPORT.unpack(wire.read_exactly(self.control.fileno(), wire.REPORT.size))
        except EOFError:
            raise WorkerDied(self._last_words()) from None
        self._job_id = 0
        return code, wire.ENDINGS[ending]

    def wait_for(self, events: list[tuple[int, int]], seconds: float) -> list[int]:
        """The descriptors that are ready. The control socket is always among those watched."""
        poll = select.poll()
        for descriptor, event in [*events, (self.control.fileno(), select.POLLIN)]:
            poll.register(descriptor, event)
        # In two halves, so that waking from a suspension is not taken for silence.
        for _ in range(2):
            if ready := poll.poll(500 * (_SILENT_SECONDS + 2 * wire.PATIENCE * seconds)):
                return [descriptor for descriptor, _ in ready]
        raise WorkerDied("it stopped answering")

    def close(self) -> None:
        if not self._is_ours:
            return
        with suppress(OSError):
            self.control.shutdown(socket.SHUT_RDWR)
        self.control.close()
        if process := self._process:
            try:
                process.wait(5)
            except subprocess.TimeoutExpired:
                self._kill(process)
            # A killed worker cannot end its job. Under bubblewrap the kernel does.
            if process.returncode and self._job_id and self.kind != "bubblewrap":
                with suppress(OSError):
                    os.killpg(self._job_id, signal.SIGKILL)
            self._close_pipes()
        self.folder.remove()

    def forget(self) -> None:
        self._is_ours = False
        self.control.close()
        os.close(self.folder.lock)
        if self._process:
            self._process.returncode = 0
            self._close_pipes()

    def _kill(self, process: "subprocess.Popen[bytes]") -> None:
        with suppress(OSError):
            for child in Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split():
                os.kill(int(child), signal.SIGKILL)
        process.kill()
        process.wait()

    def _close_pipes(self) -> None:
        assert self._process and self._process.stdin and self._process.stdout
        self._process.stdin.close()
        self._process.stdout.close()

    def _last_words(self) -> str:
        assert self._process and self._process.stdout
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(5)
        os.set_blocking(self._process.stdout.fileno(), False)
        said = (self._process.stdout.read() or b"").decode(errors="replace").strip()
        return said.rpartition("\n")[2][:300] or f"it ended with status {self._process.returncode}"


def can_guard_signals() -> bool:
    return sys.platform == "linux" and os.uname().machine in ARCHITECTURES


def can_ask_before_starting() -> bool:
    """Whether the kernel can hold each new process until the worker has counted it."""
    return [int(part) for part in re.findall(r"\d+", os.uname().release)[:2]] >= [5, 5]
