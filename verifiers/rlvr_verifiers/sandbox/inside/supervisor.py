"""A worker: fork a confined job, hand it to the scorer, watch it, end it, and start again.

It sees only limits. Code and data go straight to the job, so no later fork can find them in memory.
"""

import gc
import json
import os
import select
import signal
import socket
import sys
import time
from contextlib import suppress
from importlib import import_module
from typing import NoReturn

from . import job, seccomp, usage, wire
from .confinement import Confinement

_TICK = 0.02
_PRELOADED = ("bisect", "collections", "functools", "heapq", "itertools", "math", "operator", "re", "string", "typing")


class Supervisor:
    def __init__(self, control: socket.socket, folder: str, confinement: Confinement) -> None:
        self._control, self._folder, self._confinement = control, folder, confinement
        self._wakeups, wake = os.pipe()
        os.set_blocking(wake, False)
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # A namespace's first process gets only signals that it handles.
        signal.signal(signal.SIGCHLD, lambda *_: None)
        signal.set_wakeup_fd(wake, warn_on_full_buffer=False)
        signal.pthread_sigmask(signal.SIG_SETMASK, [])
        self._pid, self._streams = 0, list[int]()
        self._code: int | None = None
        self._listener: int | None = None

    def serve(self) -> NoReturn:
        while True:
            try:
                self._prepare()
                while (order := self._order())[0] != wire.START:
                    pass  # It was meant for the job before.
                ending = self._watch(*order[1:])
            finally:
                self._end()
            self._control.sendall(wire.REPORT.pack(self._code, wire.ENDINGS.index(ending)))

    def _order(self) -> tuple[bytes, float, float, int, int, int, int]:
        return wire.ORDER.unpack(wire.read_exactly(self._control.fileno(), wire.ORDER.size))

    def _prepare(self) -> None:
        # Files, not pipes: programs ask their input's size, and output must not wait for a busy scorer.
        streams = [_nameless_file() for _ in range(3)]
        ours, theirs = socket.socketpair()
        self._code, self._pid = None, os.fork()
        if self._pid == 0:
            job.run(self._confinement, streams, theirs)
        self._streams = streams
        theirs.close()
        with ours:
            greeting, listeners, _, _ = socket.recv_fds(ours, 1, 1)
            if not greeting:
                raise OSError(f"a job could not be confined: {os.pread(streams[2], 200, 0).decode().strip()}")
            self._listener = listeners[0] if listeners else None
            wire.send_descriptors(self._control, wire.REPORT.pack(self._pid, 0), [*streams, ours.fileno()])

    def _watch(self, seconds: float, idle: float, memory: int, processes: int, file_bytes: int, output: int) -> str:
        events = select.poll()
        for descriptor in (self._control.fileno(), self._wakeups, self._listener):
            if descriptor is not None:
                events.register(descriptor, select.POLLIN)
        used, alone, tasks = usage.Usage(), self._listener is not None, 1
        cpu_before, waited, last_tick = 0.0, 0.0, time.monotonic()
        while True:
            for descriptor, event in events.poll(1000 * _TICK):
                if descriptor == self._wakeups:
                    os.read(descriptor, 4096)
                    if self._reap():
                        return "exit"
                elif descriptor != self._listener:
                    if (verb := self._order()[0]) == wire.PAUSE:
                        verb = self._pause()
                    if verb == wire.STOP:
                        return "exit" if self._reap() else "stopped"
                    cpu_before, waited = used.seconds, 0.0
                    break  # The other events may be stale now.
                elif event & select.POLLIN:
                    if tasks >= processes and (tasks := usage.of_processes(self._pid, False).tasks) >= processes:
                        return "processes"
                    alone, tasks = False, tasks + 1
                    seccomp.let_start(descriptor)
                else:
                    events.unregister(descriptor)
            if (passed := time.monotonic() - last_tick) < _TICK:
                continue
            before, used = used, usage.of_processes(self._pid, alone)
            # Waiting for a core, or on a suspended machine, is not the job's fault.
            share = 1 / wire.PATIENCE if used.is_runnable or used.seconds > before.seconds else 1
            last_tick, waited = last_tick + passed, waited + share * min(passed, 10 * _TICK)
            if used.seconds - cpu_before > seconds or waited > idle:
                return "time"
            if os.fstat(self._streams[1]).st_size > output:
                return "output"
            if used.memory > memory and usage.memory_exceeds(self._pid, memory):
                return "memory"
            if used.tasks > processes:
                return "processes"
            if usage.files_exceed(self._folder, file_bytes - usage.deleted_bytes(used.pids, self._streams)):
                return "files"

    def _pause(self) -> bytes:
        """Freezes the job until the next order."""
        with suppress(ProcessLookupError):
            os.killpg(self._pid, signal.SIGSTOP)
        verb = self._order()[0]
        with suppress(ProcessLookupError):
            os.killpg(self._pid, signal.SIGCONT)
        return verb

    def _reap(self) -> bool:
        """Collects orphans too. Says whether the job's first process has ended."""
        with suppress(ChildProcessError):
            while (ended := os.waitpid(-1, os.WNOHANG))[0]:
                if ended[0] == self._pid:
                    self._code = os.waitstatus_to_exitcode(ended[1])
                    return True
        return False

    def _end(self) -> None:
        if self._pid:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._pid, signal.SIGKILL)
            with suppress(ChildProcessError):
                while True:
                    pid, status = os.waitpid(-self._pid, 0)
                    if pid == self._pid:
                        self._code = os.waitstatus_to_exitcode(status)
        for descriptor in (self._listener, *self._streams):
            if descriptor is not None:
                os.close(descriptor)
        self._pid, self._listener, self._streams = 0, None, []


def _nameless_file() -> int:
    with suppress(AttributeError, OSError):
        return os.memfd_create("stream")
    descriptor = os.open(name := f"{os.environ['TMPDIR']}.stream", os.O_RDWR | os.O_CREAT | os.O_EXCL, 0o600)
    os.unlink(name)
    return descriptor


def main() -> None:
    with socket.socket(fileno=int(sys.argv[1])) as inherited:
        control = inherited.dup()  # To a low number, among those that a job closes.
    config = json.loads(wire.receive(control.fileno()))
    sys.path[:] = [*sys.path[1:], *config["python_path"]]
    os.environ.clear()
    os.environ.update(config["environment"])
    os.chdir(config["folder"])
    for name in _PRELOADED:
        import_module(name)
    job.prepare_interpreter()
    try:
        supervisor = Supervisor(control, config["folder"], Confinement(config))
        gc.freeze()  # Or a job's first collection would copy every page.
        supervisor.serve()
    except (EOFError, ConnectionError):
        import shutil

        shutil.rmtree(config["folder"], ignore_errors=True)  # The scorer may have been killed.
    except OSError as error:
        sys.exit(str(error))
