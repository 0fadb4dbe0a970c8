"""Limit which files a process may open."""

import os
import stat
import struct
from collections.abc import Iterator, Sequence
from contextlib import suppress

from .kernel import syscall

SCOPES_SIGNALS = 6
"""The first version that keeps signals inside the sandbox."""

_CREATE, _ADD_RULE, _RESTRICT = 444, 445, 446
_EXECUTE, _WRITE, _READ, _LIST, _MAKE_CHARACTER_DEVICE, _MAKE_BLOCK_DEVICE, _TRUNCATE = 1, 2, 4, 8, 64, 2048, 1 << 14
_RIGHTS_BY_VERSION = {1: 13, 2: 14}


def version() -> int:
    return syscall(_CREATE, None, 0, 1)


def ruleset(readable: Sequence[str], hidden: Sequence[str], folder: str, abi: int) -> int:
    handled = (1 << _RIGHTS_BY_VERSION.get(abi, 15)) - 1
    attributes = struct.pack("QQQ", handled, 0, 0b11 if abi >= SCOPES_SIGNALS else 0)
    descriptor = syscall(_CREATE, attributes, len(attributes), 0)
    rules = [rule for path in readable for rule in _around(path, hidden)]
    rules += [("/dev/null", _READ | _WRITE | _TRUNCATE), ("/dev/urandom", _READ), ("/dev/random", _READ)]
    for path, rights in [*rules, (folder, ~(_MAKE_CHARACTER_DEVICE | _MAKE_BLOCK_DEVICE))]:
        with suppress(FileNotFoundError, PermissionError):
            target = os.open(path, os.O_PATH)
            if not stat.S_ISDIR(os.fstat(target).st_mode):
                rights &= ~_LIST
            syscall(_ADD_RULE, descriptor, 1, struct.pack("=Qi", rights & handled, target), 0)
            os.close(target)
    return descriptor


def restrict(descriptor: int) -> None:
    syscall(_RESTRICT, descriptor, 0)


def _around(path: str, hidden: Sequence[str]) -> Iterator[tuple[str, int]]:
    """Landlock can only allow, so a folder that holds a hidden one is allowed entry by entry."""
    if path in hidden or os.path.islink(path):
        return
    if not any(secret.startswith(path + "/") for secret in hidden):
        yield path, _EXECUTE | _READ | _LIST
        return
    yield path, _LIST
    for name in os.listdir(path):
        yield from _around(f"{path}/{name}", hidden)
