"""Arranging a scene so that its last step passes over nearer shapes that lie the wrong way."""

from collections import Counter
from typing import NamedTuple

from rlvr_generators.rng import Rng
from rlvr_generators.vision.drawing import SIDE
from rlvr_generators.vision.layouts import Layout, is_clearly_less
from rlvr_generators.vision.scenes import DIRECTIONS

_PLENTY = 12
"""So many shapes of the group on the stated side are enough to make a guess among them poor."""
_STARTS = 10
_NEIGHBOURS = 6
_MOST_SOURCES = 4
"""Places from which the last step may lead to the target."""


class Ending(NamedTuple):
    start: int
    direction: str
    target: int
    group: set[int]


def ending(layout: Layout, size: int, rank: int, rng: Rng) -> Ending | None:
    """A last step and a group of this size, in which the target has this rank by distance from the start."""
    others_ahead = min(_PLENTY, 2 * size // 5 + 1, size - rank) - 1
    starts = layout.starts(others_ahead + 1, rank - 1)
    for start, direction, behind in rng.sample(starts, min(_STARTS, len(starts))):
        ahead, distance, along = layout[start, direction], layout.distances[start], layout.along[direction]
        others, doubt = layout[start, "nearest"], layout.doubt(start, direction)
        for target in ahead:
            reach = distance[target]
            if reach <= distance[behind[rank - 2]] or not layout.is_wholly(target, direction, start):
                continue
            if others_ahead and not is_clearly_less(reach, distance[ahead[-others_ahead]]):
                break
            # Steps lead inwards more often than not. Refusing every central target would mark the others.
            if rng.below(len(others) // 2) > layout.from_the_middle.index(target):
                continue
            # Only these can join the group without changing the rank or blurring the choice.
            free = [
                at
                for at in others
                if distance[at] > reach and (along[at] <= doubt or is_clearly_less(reach, distance[at]))
            ]
            if 1 + rank + len(free) < size:
                break
            nearer = [at for at in behind if distance[at] < reach]
            most = rng.between(2, _MOST_SOURCES)
            if len(layout.sources(direction, target, {start, *nearer, *free})) > most:
                continue
            passed = rng.sample(nearer, rank - 1)
            # The group has a gap before the target. Neighbours keep the target from catching every step across it.
            shields = [at for at in layout[target, "nearest"][:_NEIGHBOURS] if at in free]
            group = {start, target, *passed, *shields[: size - rank - 1]}
            # The gap runs across the whole picture where it can, so that many other steps have to cross it too.
            spare = sorted(rng.shuffled(free), key=lambda at: along[start] < along[at] < along[target])
            beyond = [at for at in spare if along[at] > along[start]]
            for pool, wanted in ((beyond, others_ahead - len(group.intersection(beyond))), (spare, size)):
                group.update([at for at in pool if at not in group][: max(0, min(wanted, size - len(group)))])
            end = Ending(start, direction, target, group)
            if len(layout.sources(direction, target, group)) <= most and not _stands_out(layout, end, rng):
                return end
    return None


def _stands_out(layout: Layout, end: Ending, rng: Rng) -> bool:
    """Whether the last step gives the target away to a reader who does not know where it starts."""
    _, direction, target, group = end
    ranked = (at for at in layout.from_the_middle if at in group)
    along, middle = layout.along[direction], DIRECTIONS[direction][1] * SIDE
    if target == next((at for at in ranked if along[at] > middle), None) and rng.chance(0.8):
        return True
    steps = {at: next(filter(group.__contains__, layout[at, direction]), at) for at in range(len(along))}
    arrivals = Counter(steps.values())
    if arrivals[target] == max(arrivals.values()) and rng.chance(0.7):
        return True
    if steps[max(sorted(group), key=lambda at: layout.distances[at][steps[at]])] == target and rng.chance(0.8):
        return True
    gaps = {at: _gap_behind(layout, end, at) for at in {steps[start] for start in group}}
    return sum(gap > gaps[target] for gap in gaps.values()) < rng.below(len(group) // 3 + 1)


def _gap_behind(layout: Layout, end: Ending, place: int) -> int:
    """The square of the distance to the group's nearest shape from which the last step's direction leads here."""
    along = layout.along[end.direction]
    behind = (at for at in layout[place, "nearest"] if at in end.group and along[at] < along[place])
    return layout.distances[place][next(behind, place)]
