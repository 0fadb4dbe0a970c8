"""One confined process tree, from its start to its end."""

import marshal
import os
import select
import socket
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from rlvr_verifiers.errors import SandboxError
from rlvr_verifiers.sandbox.inside import plain, wire
from rlvr_verifiers.sandbox.worker import Worker, WorkerDied

_KEPT_ERRORS = 8_192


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
        """Loose, so that a busy machine fails no right answer."""
        return 3 * self.seconds + 1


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
        self._order(wire.START)
        limits = {"memory": self._limits.memory, "file_bytes": self._limits.file_bytes}
        try:
            wire.send(self._channel, marshal.dumps({**request, **limits}))
        except ConnectionError:
            raise WorkerDied("a job ended before it was given its code") from None

    def communicate(self, stdin: bytes) -> Outcome:
        """Feed it, and read its output until it ends."""
        unsent, stdout, stderr = memoryview(stdin), bytearray(), bytearray()
        os.set_blocking(self._stdin, False)
        reading = {self._stdout: stdout, self._stderr: stderr}
        while self._ended is None:
            if self._stdin in self._open and not (unsent := self._feed(unsent)):
                self._close(self._stdin)
            events = [(descriptor, select.POLLIN) for descriptor in reading]
            ready = self._wait(events + [(self._stdin, select.POLLOUT)] * bool(unsent))
            if ready == [self.worker.control.fileno()]:
                self._ended = self.worker.ending()
            for descriptor in reading.keys() & ready:
                if piece := os.read(descriptor, 1 << 16):
                    reading[descriptor] += piece
                else:
                    del reading[descriptor]
            del stderr[_KEPT_ERRORS:-_KEPT_ERRORS]
            if len(stdout) > self._limits.output_bytes:
                self._ended = self.stop().code, "output"
        if fault := self._message():
            raise SandboxError(f"cannot start a job in {self.worker.folder.path.parent}: {fault.decode()}")
        return Outcome(self._ended[1], self._ended[0], bytes(stdout), stderr.decode(errors="replace"))

    def report(self) -> tuple[str, Any]:
        """The next report of a service, or ("ended", the outcome). Not for a job that runs a reply."""
        if self._ended is None:
            self._wait([(self._channel, select.POLLIN)])
        message = self._message()
        return plain.loads(message) if message else ("ended", self.stop())

    def connect(self, other: "Job") -> None:
        """Hand this job the channel of the other."""
        channel = socket.socket(fileno=self._channel)
        try:
            channel.setblocking(True)
            socket.send_fds(channel, [b"."], [other._channel])
        except ConnectionError:
            raise WorkerDied("a job ended before it was given its code") from None
        finally:
            channel.detach()
        other._close(other._channel)

    def renew(self) -> None:
        """Start its time limit afresh."""
        self._order(wire.RENEW)

    def stop(self) -> Outcome:
        if self._ended is None:
            self._order(wire.STOP)
            self._ended = self.worker.ending()
        return Outcome(self._ended[1], self._ended[0])

    def close_descriptors(self) -> None:
        for descriptor in list(self._open):
            self._close(descriptor)

    def _message(self) -> bytes:
        poll = select.poll()
        poll.register(self._channel, select.POLLIN)
        try:
            return wire.receive(self._channel) if poll.poll(0) else b""
        except EOFError:
            return b""

    def _feed(self, unsent: memoryview) -> memoryview:
        try:
            return unsent[os.write(self._stdin, unsent) :]
        except BlockingIOError:
            return unsent
        except BrokenPipeError:
            return unsent[:0]

    def _wait(self, events: list[tuple[int, int]]) -> list[int]:
        return self.worker.wait_for(events, self._limits.wall_seconds)

    def _order(self, verb: bytes) -> None:
        limits = self._limits
        values = limits.seconds, limits.wall_seconds, limits.memory, limits.processes, limits.file_bytes
        self.worker.order(wire.ORDER.pack(verb, *values))

    def _close(self, descriptor: int) -> None:
        self._open.remove(descriptor)
        os.close(descriptor)
