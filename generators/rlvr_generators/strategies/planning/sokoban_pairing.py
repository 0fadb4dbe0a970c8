"""Sokoban plans that pair each box with a target, and always take the step that most shortens their ways."""

from collections.abc import Iterator
from functools import lru_cache

from rlvr_generators.planning.pairing import Pairing, Way
from rlvr_generators.planning.pushing import Push, Room, cells_in, flood
from rlvr_generators.strategies.greedy import Choose

PATIENCE = 6
"""Pushes that bring no box nearer, after which a greedy player stops."""
_NEVER = 1_000
"""The length of a way that does not exist."""


def by_pairing(room: Room, choose: Choose) -> list[Push]:
    """It leaves a box stuck only on a target, and from then on takes it for a wall."""
    return _descent(room, choose, is_pulling=False)[0]


def by_pulling(room: Room, choose: Choose) -> list[Push]:
    """It works backwards, and pulls the boxes from the targets to where they start. If that fails, it has no plan."""
    solved = room._replace(boxes=room.targets, targets=room.boxes)
    regions = []
    unseen = free = room.floor & ~room.targets
    while unseen:
        regions.append(flood(room.size, unseen & -unseen, free))
        unseen &= ~regions[-1]
    player = max(regions, key=int.bit_count).bit_length() - 1
    pulls, end = _descent(solved._replace(player=player), choose, is_pulling=True)
    if end.boxes != room.boxes or not end.within_reach() >> room.player & 1:
        return []
    return [(box + step, -step) for box, step in reversed(pulls)]


def _descent(room: Room, choose: Choose, is_pulling: bool) -> tuple[list[Push], Room]:
    """The steps, and where they end. A step is judged by a bound, and exactly only once it is chosen."""
    moved = Room.pulled if is_pulling else Room.after
    pairing, stuck = _paired(room, 0, is_pulling), 0
    steps: list[Push] = []
    seen, patience = {room.boxes}, PATIENCE
    while room.boxes != room.targets and patience:
        options = _pulls(room) if is_pulling else room.pushes_of(pairing.boxes)
        changes = {(box, step): pairing.least_change(box, box + step) for box, step in options}
        within = room.within_reach()
        looks: dict[Push, tuple[int, int]] = {}
        judged: dict[Push, tuple[Pairing, int]] = {}
        while changes:
            least = min(changes.values())
            best = [push for push, change in changes.items() if change == least]
            for push in best:
                if push not in looks:
                    looks[push] = (_freedom(moved(room, *push), sum(push), within), pairing.left(push[0]))
            box, step = push = choose({push: looks[push] for push in best})
            end = moved(room, box, step)
            if push not in judged:
                now_stuck = 0 if is_pulling else _stuck(end)
                if end.boxes in seen or now_stuck & ~room.targets:
                    del changes[push]
                    continue
                new = pairing.moved(box, box + step) if now_stuck == stuck else _paired(end, now_stuck, is_pulling)
                judged[push], changes[push] = (new, now_stuck), new.length() - pairing.length()
            if changes[push] == least:
                break
        if not changes or least > _NEVER // 2:
            break
        steps.append(push)
        room, (pairing, stuck), patience = end, judged[push], patience - (least >= 0)
        seen.add(room.boxes)
    return steps, room


def _freedom(room: Room, cell: int, before: int) -> int:
    """How many cells the player can reach, who could reach those `before` until a box came onto the cell.

    A player who gets all round that box has lost none of them, which saves most of the search.
    """
    free, around = room.floor & ~room.boxes, (1 | 5 << room.size - 1 | 1 << 2 * room.size) << cell - room.size
    reached = flood(room.size, 1 << room.player, free, enough=around & before)
    if not around & before & ~reached:
        reached = flood(room.size, reached | before & free, free)
    return reached.bit_count()


def _paired(room: Room, stuck: int, is_pulling: bool) -> Pairing:
    ways = [_way(room.size, room.floor & ~stuck, target, is_pulling) for target in cells_in(room.targets & ~stuck)]
    return Pairing.of(ways, cells_in(room.boxes & ~stuck))


def _pulls(room: Room) -> Iterator[Push]:
    within, steps = room.within_reach(), room.moves
    for box in cells_in(room.boxes):
        yield from [(box, step) for step in steps if within >> box + step & 1 and within >> box + 2 * step & 1]


def _stuck(room: Room) -> int:
    """The boxes that walls and other such boxes hold on both axes."""
    stuck, before = room.boxes, 0
    while stuck != before:
        free = room.floor & ~stuck
        stuck, before = stuck & ~(free << 1 & free >> 1 | free << room.size & free >> room.size), stuck
    return stuck


@lru_cache(512)
def _way(size: int, floor: int, target: int, is_pulling: bool) -> Way:
    way, queue, sources = [_NEVER] * size**2, [target], _sources(size, floor, is_pulling)
    way[target] = 0
    for cell in queue:
        for source in sources[cell]:
            if way[source] == _NEVER:
                way[source] = way[cell] + 1
                queue.append(source)
    return way


@lru_cache(64)
def _sources(size: int, floor: int, is_pulling: bool) -> dict[int, list[int]]:
    """For each cell, those from which a lone box gets there in one step."""
    sources: dict[int, list[int]] = {cell: [] for cell in cells_in(floor)}
    for step in (-size, size, -1, 1):
        player = -step if is_pulling else 2 * step
        for cell, found in sources.items():
            if cell + step in sources and cell + player in sources:
                found.append(cell + step)
    return sources
