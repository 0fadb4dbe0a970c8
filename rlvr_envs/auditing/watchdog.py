"""End an audit's process when a task's code never returns, and tell the parent process where it stood."""

import faulthandler
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

_MARK = "The audit watches"
_LAST_MARK = re.compile(rf".*{_MARK} level (\d+), ([^\n]+)\n.*?Timeout \([\d:.]+\)!\n(.*)", re.DOTALL)
_FRAME = re.compile(r'File "[^\n]*?([^/\\\n]+)", line (\d+) in (\S+)')


class Hang(NamedTuple):
    level: int
    culprit: str
    place: str


def patience(max_seconds: float) -> float:
    """How long one call may take before it counts as never returning."""
    return min(max(5.0, 20 * max_seconds), 86_400)


@dataclass
class Watchdog:
    """Without `seconds` it watches nothing, as it must in the user's own process."""

    level: int = 0
    seconds: float | None = None
    _announced: str = ""

    @contextmanager
    def watching(self, culprit: str) -> Iterator[None]:
        if self.seconds is None:
            yield
            return
        if culprit != self._announced:
            self._announced = culprit
            print(f"{_MARK} level {self.level}, {culprit}", file=sys.stderr, flush=True)
        # Unlike a signal, this also ends a loop in compiled code, or one that catches every exception.
        faulthandler.dump_traceback_later(self.seconds, exit=True)
        try:
            yield
        finally:
            faulthandler.cancel_dump_traceback_later()


def hang_in(errors: str) -> Hang | None:
    """What the standard error of a process shows, if its watchdog ended it."""
    found = _LAST_MARK.match(errors)
    if not found:
        return None
    # The main thread is listed last.
    frame = _FRAME.search(found[3].rpartition("(most recent call first)")[2])
    return Hang(int(found[1]), found[2], f"line {frame[2]} of {frame[1]}, in {frame[3]}" if frame else "compiled code")
