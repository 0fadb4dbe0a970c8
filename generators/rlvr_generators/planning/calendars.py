"""People's calendars for one working day, and the gaps that they share. Times are minutes after midnight."""

from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple

from rlvr_generators.wording import listed

OPENS, CLOSES = 8 * 60, 18 * 60
Span = tuple[int, int]


class Calendar(NamedTuple):
    entries: Sequence[Span]
    """As written, by the owner's clock."""
    offset: int = 0
    """How far that clock is ahead of office time."""
    pause: int = 0
    """How long the owner stays busy after each entry."""
    skipped: int = 0
    """The length of the longest entry that the owner will skip."""

    def busy(self) -> list[Span]:
        kept = [(start, end) for start, end in self.entries if end - start > self.skipped]
        return [(start - self.offset, end - self.offset + self.pause) for start, end in kept]

    def described(self) -> str:
        text = f"is busy {listed(f'{clock(start)}-{clock(end)}' for start, end in self.entries)}"
        if self.offset:
            side = "ahead of" if self.offset > 0 else "behind"
            return f"{text}, by a clock that is {abs(self.offset)} minutes {side} office time."
        if self.pause:
            return f"{text}, and stays busy for {self.pause} minutes after each entry."
        return f"{text}, but will skip any entry of {self.skipped} minutes or less." if self.skipped else f"{text}."


def gaps(calendars: Iterable[Calendar]) -> list[Span]:
    """The start and end of each stretch of the day in which everyone is free."""
    busy = sorted(span for calendar in calendars for span in calendar.busy())
    free_from = accumulate((end for _, end in busy), max, initial=OPENS)
    free_until = [*(min(start, CLOSES) for start, _ in busy), CLOSES]
    return [(start, end) for start, end in zip(free_from, free_until, strict=True) if start < end]


def longest(spans: Sequence[Span]) -> tuple[int, list[int]]:
    """The greatest length, and the starts of the spans that have it."""
    minutes = max((end - start for start, end in spans), default=0)
    return minutes, [start for start, end in spans if end - start == minutes]


def meeting(minutes: int, starts: Iterable[int]) -> str:
    return f"{minutes} minutes at {listed(map(clock, starts))}"


def clock(minutes: int) -> str:
    return f"{minutes // 60:02}:{minutes % 60:02}"
