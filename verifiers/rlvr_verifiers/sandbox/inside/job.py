"""The start of a job's process: confine it, wait for a request, and carry it out."""

import marshal
import os
import resource
import signal
import site
import socket
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, NoReturn

from . import calls, python, queries, wire
from .confinement import Confinement

_SERVICES: dict[str, Callable[..., None]] = {
    "answer_calls": calls.answer_calls,
    "run_tests": calls.run_tests,
    "apply": calls.apply,
    "query": queries.query,
}
_STACK_BYTES, _DESCRIPTORS = 64 << 20, 128


def prepare_interpreter() -> None:
    site.setquit()
    python.compiled("")  # The first call builds the syntax tree's types, which takes longer than a job.
    sys.set_int_max_str_digits(0)
    # 1 also stops dumps that are piped to a program.
    for kind, value in ((resource.RLIMIT_CORE, 1), (resource.RLIMIT_STACK, _STACK_BYTES)):
        _limit(kind, value)
    _limit(resource.RLIMIT_NOFILE, _DESCRIPTORS)


def run(confinement: Confinement, streams: Sequence[int], channel: socket.socket) -> NoReturn:
    status = 1
    try:
        signal.set_wakeup_fd(-1)
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        listener = confinement.enter()
        if listener is None:
            channel.send(b".")
        else:
            socket.send_fds(channel, [b"."], [listener])
        for target, descriptor in enumerate((*streams, channel.detach())):
            os.dup2(descriptor, target, inheritable=target != wire.CHANNEL)
        os.closerange(wire.CHANNEL + 1, 4 * _DESCRIPTORS)
        status = _carry_out(marshal.loads(wire.receive(wire.CHANNEL, 1 << 40)))
    except Exception as error:
        print(repr(error), file=sys.stderr, flush=True)
    finally:
        os._exit(status)


def _carry_out(request: dict[str, Any]) -> int:
    _limit(resource.RLIMIT_DATA, request["memory"])
    _limit(resource.RLIMIT_FSIZE, request["file_bytes"])
    if "service" in request:
        _SERVICES[request["service"]](**request["arguments"])
        return 0
    try:
        for name, content in request["files"].items():
            if "/" in name:
                os.makedirs(os.path.dirname(name), exist_ok=True)
            with open(name, "wb", opener=lambda path, flags: os.open(path, flags, 0o700)) as file:
                file.write(content)
        if "command" in request:
            for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
                signal.signal(ignored_by_python, signal.SIG_DFL)
            os.execv(request["command"][0], request["command"])
    except OSError as error:
        # The channel closes before untrusted code runs, so it cannot forge this.
        wire.send(wire.CHANNEL, str(error).encode(errors="replace"))
        return 1
    os.close(wire.CHANNEL)
    return python.run_script(request["script"])


def _limit(kind: int, value: int) -> None:
    ceiling = resource.getrlimit(kind)[1]
    value = value if ceiling == resource.RLIM_INFINITY else min(value, ceiling)
    with suppress(ValueError):  # macOS refuses some.
        resource.setrlimit(kind, (value, value))
