"""Cheap ways to find a meeting time: skim the calendars, or stop at one of the longest gaps."""

from collections.abc import Callable, Sequence
from itertools import accumulate

from rlvr_generators.planning.calendars import CLOSES, OPENS, Calendar, Span, gaps, longest, meeting
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.omission import omissions
from rlvr_generators.strategies.planning.portions import portions, without

_MISREADINGS: dict[str, Callable[[Calendar], Calendar]] = {
    "the breaks": lambda calendar: calendar._replace(pause=0),
    "the clocks": lambda calendar: calendar._replace(offset=0),
    "the skipping": lambda calendar: calendar._replace(skipped=0),
    "the skipping at the very limit": lambda calendar: calendar._replace(skipped=max(0, calendar.skipped - 1)),
    "all the habits": lambda calendar: Calendar(calendar.entries),
    "which way a clock is off": lambda calendar: calendar._replace(offset=-calendar.offset),
    "everyone's first entry": lambda calendar: calendar._replace(entries=calendar.entries[1:]),
    "everyone's last entry": lambda calendar: calendar._replace(entries=calendar.entries[:-1]),
    "everyone's shortest entry": lambda calendar: calendar._replace(
        entries=sorted(calendar.entries, key=lambda span: span[1] - span[0])[1:]
    ),
}
_MIDDAY = 13 * 60


def _is_at_an_end(gap: Span) -> bool:
    return gap[0] == OPENS or gap[1] == CLOSES


def _ignoring(calendars: Sequence[Calendar], kind: str, rng: Rng) -> str:
    if kind in _MISREADINGS:
        calendars = list(map(_MISREADINGS[kind], calendars))
    elif kind == "one person":
        calendars = rng.sample(calendars, len(calendars) - 1)
    elif kind == "whoever skips entries":
        calendars = [calendar for calendar in calendars if not calendar.skipped]
    elif kind == "the office hours":
        busy = sorted(span for calendar in calendars for span in calendar.busy())
        free_from = accumulate((end for _, end in busy), max)
        return meeting(*longest([(end, start) for end, (start, _) in zip(free_from, busy[1:], strict=False)]))
    elif kind == "the day's first and last gap":
        return meeting(*longest([gap for gap in gaps(calendars) if not _is_at_an_end(gap)]))
    elif kind in ("the morning", "the afternoon"):
        # The gaps at the day's ends are quickly found, so they are read all the same.
        read = [gap for gap in gaps(calendars) if _is_at_an_end(gap) or (gap[0] < _MIDDAY) != (kind == "the morning")]
        return meeting(*longest(read))
    return meeting(*longest(gaps(without(kind, calendars, rng))))


def _first_gap(calendars: Sequence[Calendar], rng: Rng) -> str:
    return meeting(*longest(gaps(calendars)[:1]))


def _first_longest_gap(calendars: Sequence[Calendar], rng: Rng) -> str:
    minutes, starts = longest(gaps(calendars))
    return meeting(minutes, starts[:1])


def _under_a_skipped_entry(calendars: Sequence[Calendar], rng: Rng) -> str | None:
    short = [span for calendar in calendars for span in calendar.entries if span[1] - span[0] <= calendar.skipped]
    if not short:
        return None
    first, last = rng.choice(short)
    return meeting(*longest([(start, end) for start, end in gaps(calendars) if start < last and first < end]))


def _as_long_as_an_end(calendars: Sequence[Calendar], rng: Rng) -> str:
    """Takes the length from the day's first or last gap, and looks for it among two thirds of the people."""
    minutes, starts = longest(list(filter(_is_at_an_end, gaps(calendars))))
    others = [start for start, end in gaps(without("a third", calendars, rng)) if end - start == minutes]
    return meeting(minutes, sorted({*starts, *others}))


_OMISSIONS = omissions(
    _ignoring,
    *_MISREADINGS,
    "whoever skips entries",
    *portions("people"),
    "the morning",
    "the afternoon",
    "the office hours",
    "the day's first and last gap",
    "one person",
)

SCREEN = _OMISSIONS[:-1]
STRATEGIES = [
    *_OMISSIONS,
    Strategy("the first gap", "greedy", _first_gap),
    Strategy("only the first of the longest gaps", "greedy", _first_longest_gap),
    Strategy("the gap under one skipped entry", "surface", _under_a_skipped_entry),
    Strategy("skim for gaps as long as the first or the last", "surface", _as_long_as_an_end),
]
