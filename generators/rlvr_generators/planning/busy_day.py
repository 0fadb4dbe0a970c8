"""Fill calendars so that many gaps compete, and leaving a person out opens a longer one."""

from collections.abc import Sequence
from itertools import islice

from rlvr_generators.planning.calendars import CLOSES, OPENS, Calendar, Span, longest
from rlvr_generators.rng import Rng

_STEP, _SHORTEST = 5, 15
_LONGEST_CHAIN = 14
_MOST_GUARDED = 10
_TRIES_FOR_AN_ENTRY = 15


def busy_day(rng: Rng, people: Sequence[Calendar], entries: int) -> list[Calendar] | None:
    """Gives up to `entries` entries to each of some empty calendars, or returns None after a dead end.

    First the people take turns in a chain of entries with gaps between them, of which the longest are the answer. The
    other entries keep clear of those, and of some links of the chain, whose owners then cannot be left out.
    """
    order = rng.shuffled(range(len(people)))
    is_crowded = len(people) > 2
    held_back = min(entries - 1, max(3, entries // 2))
    turns = [who for turn in range(entries) for who in order if turn < entries - held_back or not people[who].skipped]
    owners = rng.shuffled(turns[:_LONGEST_CHAIN])
    lengths = [_length(rng, people[who], max(25, 450 // len(owners))) + people[who].pause for who in owners]
    # With a lone longest gap, reading half of the day would find the answer half of the time.
    ties = rng.between(3, 4) + (len(people) > 7) if is_crowded else rng.between(1, 2)
    if not (spare := _gap_lengths(rng, CLOSES - OPENS - sum(lengths), len(owners) + 1, ties)):
        return None
    if is_crowded and max(spare) not in (spare[0], spare[-1]):  # Otherwise the gaps between entries would be enough.
        edge, inner = rng.choice((0, -1)), rng.choice([gap for gap, size in enumerate(spare) if size == max(spare)])
        spare[edge], spare[inner] = spare[inner], spare[edge]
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
    if with_room := [who for who in order if len(taken[who]) < entries and is_crowded]:
        taken[with_room[0]].append(_out_of_hours(rng, people[with_room[0]], free, minutes))
    # One answer lies under no skipped entry, or those would point out all of them.
    spared = (
        [rng.choice([(start, end) for start, end in answers if start > OPENS and end < CLOSES])] if is_crowded else []
    )
    for who in [who for who in order if people[who].skipped][:1]:
        _add_skipped(rng, taken[who], people[who].skipped, entries, answers, spared)
    for person, spans in zip(people, taken, strict=True):
        for _ in range(_TRIES_FOR_AN_ENTRY * (entries - len(spans))):
            if person.skipped and rng.chance(0.5):
                length, barred = _STEP * rng.between(_SHORTEST // _STEP, person.skipped // _STEP), spared
                # A skipped entry matters only inside a long gap. Others get one too, so that it marks no answer.
                wider = max(rng.sample(free, min(len(free), 2)), key=lambda gap: gap[1] - gap[0])
                start, _ = _across(rng, wider, length)
            else:
                length, barred = _length(rng, person, 35), answers + guarded
                start = _STEP * rng.between(OPENS // _STEP, (CLOSES - length) // _STEP)
            end = start + length
            if _is_clear((start, end + person.pause), barred) and _has_room(spans, (start, end)):
                spans.append((start, end))
                if len(spans) == entries:
                    break
    if not all(taken):
        return None
    return [
        person._replace(entries=sorted((start + person.offset, end + person.offset) for start, end in spans))
        for person, spans in zip(people, taken, strict=True)
    ]


def _add_skipped(
    rng: Rng, spans: list[Span], limit: int, entries: int, answers: Sequence[Span], barred: Sequence[Span]
) -> None:
    """An answer needs an entry of just the longest length to be skipped, and a shorter one too."""
    for length in (limit, limit - _STEP)[: entries - len(spans)]:
        tries = (_across(rng, rng.choice(answers), length) for _ in range(_TRIES_FOR_AN_ENTRY))
        spans += islice((span for span in tries if _is_clear(span, barred) and _has_room(spans, span)), 1)


def _across(rng: Rng, gap: Span, length: int) -> Span:
    """An entry that overlaps the gap."""
    first, last = gap
    start = _STEP * rng.between((first - length) // _STEP + 1, max(first, last - _STEP) // _STEP)
    return start, start + length


def _is_clear(span: Span, barred: Sequence[Span]) -> bool:
    return all(span[1] <= first or last <= span[0] for first, last in barred)


def _has_room(spans: Sequence[Span], entry: Span) -> bool:
    """Whether it lies within office hours, and touches none of its owner's other entries."""
    start, end = entry
    return OPENS <= start < end <= CLOSES and all(end < first or last < start for first, last in spans)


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
