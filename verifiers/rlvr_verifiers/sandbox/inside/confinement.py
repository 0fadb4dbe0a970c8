"""Shut a job in. Whatever can be done once is done in the worker."""

import os
import signal
import sys
from typing import Any

from . import kernel, landlock
from .seccomp import Filter, allow_list, signal_guard
from .syscalls import ARCHITECTURES


class Confinement:
    def __init__(self, config: dict[str, Any]) -> None:
        self._ruleset: int | None = None
        self._filter: Filter | None = None
        self._guard = signal_guard() if config["guards_signals"] else None
        if sys.platform == "linux":
            kernel.prctl(kernel.SET_CHILD_SUBREAPER, 1)
        if config["kind"] == "none":
            return
        if os.uname().machine not in ARCHITECTURES:
            raise OSError(f"there is no system call filter for {os.uname().machine}")
        signals_are_scoped = True
        if config["kind"] == "landlock":
            try:
                abi = min(landlock.version(), config["newest_landlock"])
            except OSError as error:
                raise OSError(f"the kernel or the container does not offer it ({error.strerror})") from None
            self._ruleset = landlock.ruleset(config["readable"], config["hidden"], config["folder"], abi)
            signals_are_scoped = abi >= landlock.SCOPES_SIGNALS
        kernel.drop_privileges()
        kernel.prctl(kernel.SET_DUMPABLE, 0)  # Keeps jobs out of the worker's memory and descriptors.
        self._filter = allow_list(False, signals_are_scoped)
        if config["asks_before_starting"] and _works(asking := allow_list(True, signals_are_scoped)):
            self._filter = asking

    def enter(self) -> int | None:
        """In the job's process. Returns the descriptor on which its new processes ask to start."""
        os.setsid()
        if sys.platform == "linux":
            kernel.prctl(kernel.SET_PARENT_DEATH_SIGNAL, signal.SIGKILL)
            kernel.prctl(kernel.SET_DUMPABLE, 1)  # Or it could not open /dev/stdin.
        if self._ruleset is not None:
            landlock.restrict(self._ruleset)
        if self._guard:
            kernel.prctl(kernel.SET_NO_NEW_PRIVILEGES, 1)
            self._guard.install()
        return self._filter.install() if self._filter else None


def _works(asking: Filter) -> bool:
    """Not in a container whose own filter has a listener already."""
    if (pid := os.fork()) == 0:
        try:
            asking.install()
            os._exit(0)
        finally:
            os._exit(1)
    return os.waitpid(pid, 0)[1] == 0
