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

from . import calls, interpreter, plain, python, queries, wire
from .confinement import Confinement

_SERVICES: dict[str, Callable[..., None]] = {
    "answer_calls": calls.answer_calls,
    "run_tests": calls.run_tests,
    "apply": calls.apply,
    "interpret": interpreter.interpret,
    "query": queries.query,
}
_STACK_BYTES, _DESCRIPTORS = 64 << 20, 128
_RESERVED, _ADDRESSES = 4 << 30, 128 << 30
"""Beyond the limit on memory in use: room for threads' stacks, and for runtimes that reserve addresses."""


def prepare_interpreter() -> None:
    site.setquit()
    python.compiled("")  # The first call builds the syntax tree's types, which takes longer than a job.
    sys.set_int_max_str_digits(0)
    _limit(resource.RLIMIT_CORE, 1)  # Unlike 0, it also stops dumps that are piped to a program.
    _limit(resource.RLIMIT_STACK, _STACK_BYTES, may_be_raised=True)


def run(confinement: Confinement, streams: Sequence[int], channel: socket.socket) -> NoReturn:
    status = 1
    try:
        signal.set_wakeup_fd(-1)
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        for target, descriptor in enumerate(streams):
            os.dup2(descriptor, target)
        listener = confinement.enter()
        if listener is None:
            channel.send(b".")
        else:
            wire.send_descriptors(channel, b".", [listener])
        os.dup2(channel.detach(), wire.CHANNEL, inheritable=False)
        os.closerange(wire.CHANNEL + 1, 4 * _DESCRIPTORS)
        _limit(resource.RLIMIT_NOFILE, _DESCRIPTORS)  # Any earlier, it would also limit the sending of descriptors.
        status = _carry_out(marshal.loads(wire.receive(wire.CHANNEL, 1 << 40)))
    except Exception as error:
        print(repr(error), file=sys.stderr, flush=True)
    finally:
        os._exit(status)


def _carry_out(request: dict[str, Any]) -> int:
    _limit(resource.RLIMIT_DATA, request["memory"] + _RESERVED)
    _limit(resource.RLIMIT_AS, request["memory"] + _ADDRESSES)
    _limit(resource.RLIMIT_FSIZE, request["file_bytes"])
    try:
        _write(request.get("files", {}), request.get("links", {}))
        if "command" in request:
            for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
                signal.signal(ignored_by_python, signal.SIG_DFL)
            _become(request["command"])
    except OSError as error:
        # The channel closes before untrusted code runs, so it cannot forge this.
        plain.report("fault", str(error))
        return 1
    if request.get("packages"):
        sys.meta_path.append(python.PackageFinder(request["packages"]))
    if "service" in request:
        if request.get("files"):
            plain.report("started", "")
        _SERVICES[request["service"]](**request["arguments"])
        return 0
    os.close(wire.CHANNEL)
    return python.run_script(request["script"])


def _become(command: list[str]) -> NoReturn:
    try:
        os.execv(command[0], command)
    except OSError as error:
        if not command[0].startswith("./"):
            raise
        print(error, file=sys.stderr, flush=True)  # The reply built that program, so the fault is its own.
        os._exit(126)


def _write(files: dict[str, bytes], links: dict[str, str]) -> None:
    for folder in {os.path.dirname(name) for name in (*files, *links)} - {""}:
        os.makedirs(folder, exist_ok=True)
    for name, content in files.items():
        with open(name, "wb", opener=lambda path, flags: os.open(path, flags, 0o700)) as file:
            file.write(content)
    for name, target in links.items():
        os.symlink(target, name)


def _limit(kind: int, value: int, may_be_raised: bool = False) -> None:
    ceiling = resource.getrlimit(kind)[1]
    value = value if ceiling == resource.RLIM_INFINITY else min(value, ceiling)
    with suppress(ValueError):  # macOS refuses some.
        resource.setrlimit(kind, (value, ceiling if may_be_raised else value))
