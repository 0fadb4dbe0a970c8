"""Linux calls that Python does not wrap."""

import ctypes
import os
import struct

from .syscalls import GUARDED, numbers

SET_PARENT_DEATH_SIGNAL, SET_DUMPABLE, SET_CHILD_SUBREAPER, SET_NO_NEW_PRIVILEGES = 1, 4, 36, 38

_libc = ctypes.CDLL(None, use_errno=True)


def syscall(number: int, *arguments: int | bytes | None) -> int:
    return _checked(_libc.syscall(*map(_word, (number, *arguments))))


def prctl(option: int, *values: int | bytes) -> None:
    _checked(_libc.prctl(*map(_word, (option, *values, 0, 0, 0)[:5])))


def number_of(name: str) -> int:
    return numbers(GUARDED, os.uname().machine)[name]


def drop_privileges() -> None:
    """For good: not even root gets them back by running a program."""
    prctl(SET_NO_NEW_PRIVILEGES, 1)
    syscall(number_of("capset"), struct.pack("Ii", 0x20080522, 0), bytes(24))


def _word(value: int | bytes | None) -> object:
    return ctypes.c_long(value) if isinstance(value, int) else value


def _checked(result: int) -> int:
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result
