"""One confined process tree, from its start to its end."""

import marshal
import os
import select
import socket
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from rlvr_verifiers.sandbox.inside import plain, wire
from rlvr_verifiers.sandbox.worker import Worker, WorkerDied

_KEPT_ERRORS = 8_192
_SECONDS_TO_DIE = 0.5
"""A dying process closes its channel a moment before its worker hears of it."""


@dataclass(frozen=True)
class Limits:
    seconds: float = 5.0
    """Of CPU time, over all processes."""
    memory: int = 1 << 30
    processes: int = 32
    """At once, with threads."""
    file_bytes: int = 64 << 20
    """For each file, and for all together."""
    output_bytes: int = 16 << 20
    counts_first: bool = True
    """Hold each new process until it is counted, where the kernel can. Otherwise they are counted every 20 ms."""

    @property
    def wall_seconds(self) -> float:
        """Of sleeping or waiting for input."""
        return 2 * self.seconds + 1


@dataclass(frozen=True)
class Outcome:
    ending: str
    """"exit", or the limit that ended it: "time", "memory", "processes", "files" or "output"."""
    code: int
    """Negative for a signal."""
    stdout: bytes = b""
    stderr: str = ""
    """Its start and its end."""

    @property
    def succeeded(self) -> bool:
        return self.ending == "exit" and self.code == 0


class Job:
    def __init__(self, worker: Worker, limits: Limits) -> None:
        self.worker, self._limits = worker, limits
        self._open = worker.next_job()
        self._stdin, self._stdout, self._stderr, self._channel = self._open
        self._ended: tuple[int, str] | None = None

    def start(self, request: Mapping[str, Any]) -> None:
        with open(self._stdin, "wb", closefd=False) as stdin:
            stdin.write(request.get("stdin", b""))
            stdin.seek(0)
        self._order(wire.START)
        largest_file = max(self._limits.file_bytes, self._limits.output_bytes + 1)
        limits = {"memory": self._limits.memory, "file_bytes": largest_file, "stdin": None}
        try:
            wire.send(self._channel, marshal.dumps({**request, **limits}))
        except ConnectionError:
            raise WorkerDied("a job ended before it was given its code") from None
        if "service" in request and request.get("files") and (first := self.report())[0] != "started":
            raise self._cannot_start(first[1])

    def finish(self) -> Outcome:
        """Wait for it to end."""
        self._wait([])
        self._ended = self.worker.ending()
        code, ending = self._own_ending()
        if fault := self._message():
            raise self._cannot_start(plain.loads(fault)[1])
        printed, errors = (os.fstat(stream).st_size for stream in (self._stdout, self._stderr))
        stdout = os.pread(self._stdout, min(printed, self._limits.output_bytes), 0)
        ends = (os.pread(self._stderr, _KEPT_ERRORS, start) for start in (0, max(_KEPT_ERRORS, errors - _KEPT_ERRORS)))
        ending = "output" if printed > self._limits.output_bytes else ending
        return Outcome(ending, code, stdout, b"".join(ends).decode(errors="replace"))

    def report(self) -> tuple[str, Any]:
        """The next report of a service, or ("ended", the outcome). Not for a job in which a reply's code has run."""
        message = self.receive(wire.MAX_MESSAGE)
        return plain.loads(message) if message else ("ended", self.fell_silent())

    def receive(self, limit: int) -> bytes:
        """The next message, or nothing if the job has ended or does not keep to the protocol."""
        if self._ended is None:
            self._wait([(self._channel, select.POLLIN)])
        return self._message(limit)

    def connect(self, other: "Job") -> None:
        """Hand this job the channel of the other."""
        channel = socket.socket(fileno=self._channel)
        try:
            channel.setblocking(True)
            wire.send_descriptors(channel, b".", [other._channel])
        except ConnectionError:
            raise WorkerDied("a job ended before it was given its code") from None
        except OSError as error:
            raise WorkerDied(str(error)) from None
        finally:
            channel.detach()
        other._close(other._channel)

    def renew(self) -> None:
        """Start its time limit afresh."""
        self._order(wire.RENEW)

    def pause(self) -> None:
        """Freeze it until it is renewed."""
        self._order(wire.PAUSE)

    def send(self, message: bytes) -> None:
        with suppress(ConnectionError):  # Then it has ended, and its report says so.
            wire.send(self._channel, message)

    def stop(self) -> Outcome:
        if self._ended is None:
            self._order(wire.STOP)
            self._ended = self.worker.ending()
        return Outcome(self._ended[1], self._ended[0])

    def fell_silent(self) -> Outcome:
        """Why its channel has closed. If it still runs, it is stopped."""
        if self._ended is None:
            self.worker.has_news(_SECONDS_TO_DIE)
        self.stop()
        code, ending = self._own_ending()
        return Outcome(ending, code)

    def close_descriptors(self) -> None:
        for descriptor in list(self._open):
            self._close(descriptor)

    def _own_ending(self) -> tuple[int, str]:
        """Raises `JobKilled` if the job's own code may not be what ended it."""
        assert self._ended
        code, ending = self._ended
        return self.worker.profile.own_exit_code(code, ending), ending

    def _cannot_start(self, reason: object) -> WorkerDied:
        return WorkerDied(f"cannot start a job in {self.worker.folder.path.parent}: {reason}")

    def _message(self, limit: int = wire.MAX_MESSAGE) -> bytes:
        poll = select.poll()
        poll.register(self._channel, select.POLLIN)
        try:
            return wire.receive(self._channel, limit) if poll.poll(0) else b""
        except EOFError:
            return b""

    def _wait(self, events: list[tuple[int, int]]) -> list[int]:
        return self.worker.wait_for(events, self._limits.wall_seconds)

    def _order(self, verb: bytes) -> None:
        limits = self._limits
        values = limits.seconds, limits.wall_seconds, limits.memory, limits.processes, limits.file_bytes
        self.worker.order(wire.ORDER.pack(verb, *values, limits.output_bytes))

    def _close(self, descriptor: int) -> None:
        self._open.remove(descriptor)
        os.close(descriptor)
