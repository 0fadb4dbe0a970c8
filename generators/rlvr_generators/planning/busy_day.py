"""Fill calendars so that many gaps compete, and leaving a person out opens a longer one."""

from collections.abc import Sequence

from rlvr_generators.planning.calendars import CLOSES, OPENS, Calendar, Span, longest
from rlvr_generators.rng import Rng

_STEP, _SHORTEST = 5, 15
_LONGEST_CHAIN = 14
_MOST_GUARDED = 10
_TRIES_FOR_AN_ENTRY = 15


def busy_day(rng: Rng, people: Sequence[Calendar], entries: int) -> list[Calendar] | None:
    """Gives up to `entries` entries to each of some empty calendars, or returns None after a dead end.

    First the people take turns in a chain of entries with gaps between them, of which the longest is the answer. The
    other entries keep clear of that gap, and of some links of the chain, whose owners then cannot be left out.
    """
    order = rng.shuffled(range(len(people)))
    turns = [
        who for turn in range(entries) for who in order if turn < entries - (entries // 2 if people[who].skipped else 0)
    ]
    owners = rng.shuffled(turns[:_LONGEST_CHAIN])
    lengths = [_length(rng, people[who], max(25, 450 // len(owners))) + people[who].pause for who in owners]
    # With a lone longest gap, reading half of the day would find the answer half of the time.
    ties = rng.between(2, 3 + len(people) // 8) if len(people) > 2 else rng.between(1, 2)
    if not (spare := _gap_lengths(rng, CLOSES - OPENS - sum(lengths), len(owners) + 1, ties)):
        return None
    taken: list[list[Span]] = [[] for _ in people]
    free = [(OPENS, OPENS + spare[0])]
    for who, length, gap in zip(owners, lengths, spare[1:], strict=True):
        start = free[-1][1]
        taken[who].append((start, start + length - people[who].pause))
        free.append((start + length, start + length + gap))
    minutes, starts = longest(free)
    answers = [(start, start + minutes) for start in starts]
    links = {who: (free[link][0], free[link + 1][1]) for link, who in rng.shuffled(enumerate(owners))}
    guarded = []
    for first, last in list(links.values())[:_MOST_GUARDED]:
        start = first + _STEP * rng.between(0, max(0, last - first - minutes) // _STEP)
        guarded.append((start, min(last, start + minutes)))
    if with_room := [who for who in order if len(taken[who]) < entries and len(people) > 2]:
        taken[with_room[0]].append(_out_of_hours(rng, people[with_room[0]], free, minutes))
    for person, spans in zip(people, taken, strict=True):
        for _ in range(_TRIES_FOR_AN_ENTRY * (entries - len(spans))):
            if person.skipped and rng.chance(0.5):
                length, barred = _STEP * rng.between(_SHORTEST // _STEP, person.skipped // _STEP), []
                # A skipped entry matters only inside a long gap. Others get one too, so that it marks no answer.
                first, last = max(rng.sample(free, min(len(free), 2)), key=lambda gap: gap[1] - gap[0])
                start = _STEP * rng.between((first - length) // _STEP + 1, max(first, last - _STEP) // _STEP)
            else:
                length, barred = _length(rng, person, 35), answers + guarded
                start = _STEP * rng.between(OPENS // _STEP, (CLOSES - length) // _STEP)
            end = start + length
            is_clear = all(end + person.pause <= first or last <= start for first, last in barred)
            if (
                is_clear
                and OPENS <= start < end <= CLOSES
                and all(end < first or last < start for first, last in spans)
            ):
                spans.append((start, end))
                if len(spans) == entries:
                    break
    if not all(taken):
        return None
    return [
        person._replace(entries=sorted((start + person.offset, end + person.offset) for start, end in spans))
        for person, spans in zip(people, taken, strict=True)
    ]


def _out_of_hours(rng: Rng, person: Calendar, free: Sequence[Span], minutes: int) -> Span:
    """An entry outside office hours. To whoever ignores those, it ends a gap that is longer than the answer."""
    length, margin = _length(rng, person, 35), _STEP * rng.between(1, 4)
    # The side is chosen so that the owner's clock does not pass midnight.
    if person.offset > 0 or (person.offset == 0 and rng.chance(0.5)):
        start = free[0][1] - minutes - margin - person.pause - length
    else:
        start = free[-1][0] + minutes + margin
    return start, start + length


def _gap_lengths(rng: Rng, total: int, count: int, ties: int) -> list[int] | None:
    """They add up to `total`. The longest comes `ties` times, and is only a little longer than its rivals."""
    most = _STEP * (total // (_STEP * count) + rng.between(2, 4))
    if most < _SHORTEST or ties * most > total or ties >= count:
        return None
    others = [0] * (count - ties)
    while sum(others) < total - ties * most:
        if others[gap := rng.below(len(others))] < most - _STEP:
            others[gap] += _STEP
    return rng.shuffled(others + [most] * ties)


def _length(rng: Rng, person: Calendar, most: int) -> int:
    """Of an entry that the person will not skip."""
    least = max(_SHORTEST, person.skipped + _STEP)
    return _STEP * rng.between(least // _STEP, max(least, most - person.pause) // _STEP)
