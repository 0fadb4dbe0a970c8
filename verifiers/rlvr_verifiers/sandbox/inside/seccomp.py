"""Limit which system calls a process may make. A call that is not listed does not exist for it."""

import ctypes
import errno
import fcntl
import os
import resource
import struct
from collections.abc import Iterable
from contextlib import suppress

from . import kernel, wire
from .syscalls import ARCHITECTURES, GUARDED, HARMLESS, IGNORED, UNSUPPORTED, numbers

_LOAD, _AND, _IF_EQUAL, _IF_ABOVE, _IF_AT_LEAST, _RETURN = 0x20, 0x54, 0x15, 0x25, 0x35, 0x06
_ALLOW, _ASK, _ERROR, _KILL = 0x7FFF0000, 0x7FC00000, 0x00050000, 0x80000000
_DENY = _ERROR | errno.EPERM
_RECEIVE, _SEND = 0xC0502100, 0xC0182101
_OWN_PID = 0x7E57AB1E
"""Stands for the job's id, which is known only after the fork."""
_NAMESPACES = 0x7E020000
_SHARED_ANONYMOUS = 0x21
_HARMLESS_IOCTLS = (0x5401, 0x5413, 0x541B, 0x5421, 0x5450, 0x5451)
"""Is it a terminal, and how wide; bytes waiting; blocking; closing on exec."""
_HARMLESS_FCNTLS = (0, 1, 2, 3, 4, 5, 6, 7, 1030)
"""Copies, flags and locks. Others can signal a process, or hold up one that opens a file."""
_THREAD_NAMES = (15, 16)
_DEADLY_LIMITS = (resource.RLIMIT_CPU, 15)
"""At these, the second of which is on real-time work, the kernel sends SIGKILL."""

Code = list[tuple[int, int, int, int]]


class Filter:
    def __init__(self, code: Code) -> None:
        self._asks = (_RETURN, 0, 0, _ASK) in code
        self._number = kernel.number_of("seccomp")
        self._code = b"".join(struct.pack("HBBI", *instruction) for instruction in code)
        self._buffer = ctypes.create_string_buffer(len(self._code))
        self._header = struct.pack("HP", len(code), ctypes.addressof(self._buffer))

    def install(self) -> int | None:
        """Returns the descriptor on which new processes and threads ask to start."""
        self._buffer.raw = self._code.replace(struct.pack("I", _OWN_PID), struct.pack("I", os.getpid()))
        if self._asks:
            return kernel.syscall(self._number, 1, 8, self._header)
        kernel.prctl(22, 2, self._header)
        return None


def let_start(listener: int) -> None:
    question = bytearray(80)
    try:
        fcntl.ioctl(listener, _RECEIVE, question)
        while True:
            with suppress(InterruptedError):
                fcntl.ioctl(listener, _SEND, bytes(question[:8]) + struct.pack("qiI", 0, 0, 1))
                return
    except (FileNotFoundError, InterruptedError):
        pass  # The asker has died meanwhile, or will be heard again.


def signal_guard() -> Filter:
    """Under it, a job cannot bring about one of the signals that come from outside. If it sends one, it gets SIGSYS."""
    rules = {
        "kill": _by_argument(1, wire.OUTSIDE_SIGNALS, _KILL, _ALLOW),
        "tkill": _by_argument(1, wire.OUTSIDE_SIGNALS, _KILL, _ALLOW),
        "tgkill": _by_argument(2, wire.OUTSIDE_SIGNALS, _KILL, _ALLOW),
        # The low byte is the signal that the parent gets when the child ends.
        "clone": _by_argument(0, wire.OUTSIDE_SIGNALS, _KILL, _ALLOW, mask=0xFF),
        "setrlimit": _by_argument(0, _DEADLY_LIMITS, _DENY, _ALLOW),
        "prlimit64": _by_argument(1, _DEADLY_LIMITS, _DENY, _ALLOW),
    }
    return Filter([(_LOAD, 0, 0, 0), *_by_call(rules, os.uname().machine), *_give(_ALLOW)])


def allow_list(asks_before_starting: bool, signals_are_scoped: bool) -> Filter:
    return Filter(_program(os.uname().machine, _ASK if asks_before_starting else _ALLOW, signals_are_scoped))


def _program(machine: str, start: int, signals_are_scoped: bool) -> Code:
    own_process = _give(_ALLOW) if signals_are_scoped else _by_argument(0, [0, _OWN_PID], _ALLOW, _DENY)
    rules = {
        "open": _opening(1),
        "openat": _opening(2),
        # Such memory counts towards no limit.
        "mmap": _by_argument(3, [_SHARED_ANONYMOUS], _DENY, _ALLOW, mask=_SHARED_ANONYMOUS),
        "ioctl": _by_argument(1, _HARMLESS_IOCTLS, _ALLOW, _ERROR | errno.ENOTTY),
        "fcntl": _by_argument(1, _HARMLESS_FCNTLS, _ALLOW, _ERROR | errno.EINVAL),
        "prctl": _by_argument(0, _THREAD_NAMES, _ALLOW, _ERROR | errno.EINVAL),
        "prlimit64": _by_argument(0, [0], _ALLOW, _DENY),
        # Streams only: a datagram socket can be sent to any address.
        "socketpair": _by_argument(1, [1, 5], _ALLOW, _DENY, mask=0xF),
        "clone": _by_argument(0, [0], start, _DENY, mask=_NAMESPACES),
        "fork": _give(start),
        "vfork": _give(start),
        **dict.fromkeys(("kill", "tgkill", "tkill"), own_process),
        # Nothing leaves the process group, so one signal ends the whole job.
        **dict.fromkeys(("socket", "setsid", "setpgid", "truncate"), _give(_DENY)),
    }
    code = [(_LOAD, 0, 0, 4), (_IF_EQUAL, 1, 0, ARCHITECTURES[machine][1]), *_give(_KILL), (_LOAD, 0, 0, 0)]
    for table, action in ((HARMLESS, _ALLOW), (IGNORED, _ERROR), (UNSUPPORTED, _ERROR | errno.ENOTSUP)):
        for first, last in _runs(numbers(table, machine).values()):
            code += [(_IF_AT_LEAST, 0, 2, first), (_IF_ABOVE, 1, 0, last), *_give(action)]
    return code + _by_call(rules, machine) + _give(_ERROR | errno.ENOSYS)


def _by_call(rules: dict[str, Code], machine: str) -> Code:
    code: Code = []
    for name, number in numbers(GUARDED + HARMLESS, machine).items():
        if name in rules:
            code += [(_IF_EQUAL, 0, len(rules[name]), number), *rules[name]]
    return code


def _opening(flags: int) -> Code:
    """Landlock checks nothing in access mode 3, and before its version 3 lets a reader truncate."""
    return _by_argument(flags, [3, 3 | os.O_TRUNC, os.O_TRUNC], _DENY, _ALLOW, mask=3 | os.O_TRUNC)


def _by_argument(index: int, values: Iterable[int], match: int, otherwise: int, mask: int = 0xFFFFFFFF) -> Code:
    wanted = list(values)
    tests = [(_IF_EQUAL, len(wanted) - place, 0, value) for place, value in enumerate(wanted)]
    return [(_LOAD, 0, 0, 16 + 8 * index), (_AND, 0, 0, mask), *tests, *_give(otherwise), *_give(match)]


def _give(action: int) -> Code:
    return [(_RETURN, 0, 0, action)]


def _runs(values: Iterable[int]) -> list[tuple[int, int]]:
    present = set(values)
    firsts, lasts = (sorted(n for n in present if n + step not in present) for step in (-1, 1))
    return list(zip(firsts, lasts, strict=True))
