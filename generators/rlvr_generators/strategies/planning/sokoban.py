"""Sokoban plans that never take back a push, or that overlook walls or boxes."""

from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from heapq import heappop, heappush
from itertools import cycle, islice

from rlvr_generators.planning.pushing import Push, Room, bits, cells_in
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.greedy import Choose, by_weights, greedy_rules
from rlvr_generators.strategies.planning.sokoban_pairing import PATIENCE, by_pairing, by_pulling
from rlvr_generators.wording import spaced

Planner = Callable[[Room, Choose], list[Push]]


def push_by_push(room: Room, choose: Choose) -> list[Push]:
    """It takes a push that brings a box nearer to a free target if there is one, and none that strands a box."""
    pushes: list[Push] = []
    seen, patience = {room.boxes}, PATIENCE
    alive = _pushes_to(room.size, room.floor, room.targets)
    while room.boxes != room.targets and patience:
        distance = _pushes_to(room.size, room.floor, room.targets & ~room.boxes)
        nearer, others = {}, {}
        for box, step in room.pushes_of(cells_in(room.boxes)):
            if box + step in alive and room.boxes ^ (1 << box | 1 << box + step) not in seen:
                left = distance.get(box + step, room.size**2)
                features = (-left, bool(pushes) and sum(pushes[-1]) == box)
                if not room.targets >> box & 1 and left < distance.get(box, 0):
                    nearer[box, step] = features
                else:
                    others[box, step] = features
        if not nearer and not others:
            break
        pushes.append(choose(nearer or others))
        room, patience = room.after(*pushes[-1]), patience - (not nearer)
        seen.add(room.boxes)
    return pushes


def box_by_box(room: Room, choose: Choose) -> list[Push]:
    """It fills one target after another, each with the nearest box that can get there while the rest stand still."""
    pushes: list[Push] = []
    unfilled = cells_in(room.targets)
    while unfilled:
        boxes, free = cells_in(room.boxes & ~room.targets), room.floor & ~room.boxes
        options = {}
        for target in unfilled:
            distance = _pushes_to(room.size, room.floor, 1 << target)
            remoteness = sum([distance.get(box, room.size) for box in boxes])
            options[target] = (remoteness, sum([not free >> target + step & 1 for step in room.moves]))
        unfilled.remove(target := choose(options))
        distance = _pushes_to(room.size, room.floor & ~(room.boxes & room.targets), 1 << target)
        routes = (_route(room, box, distance) for box in sorted(filter(distance.get, boxes), key=distance.__getitem__))
        for push in next(filter(None, routes), []):
            pushes.append(push)
            room = room.after(*push)
    return pushes


_RIVALS: list[tuple[Planner, tuple[int, int]]] = [
    (box_by_box, (1, 0)),
    (by_pulling, (1, 0)),
    (by_pairing, (1, -4)),
    (by_pulling, (1, -4)),
    (by_pairing, (1, 0)),
    (box_by_box, (1, 16)),
    (by_pulling, (1, 4)),
    (by_pairing, (0, -1)),
    (by_pulling, (0, -1)),
    (by_pairing, (1, 4)),
    (box_by_box, (0, 1)),
    (by_pairing, (0, 0)),
]
"""Planners with their features' weights, the likeliest to win first. Ties fall at random, so a second run differs."""


def cheap_credits(room: Room, rng: Rng, rounds: int) -> Iterator[float]:
    """The share of the boxes that each of some randomised greedy plans brings onto targets."""
    for planner, weights in islice(cycle(_RIVALS), 2 * rounds):
        end = room
        for push in planner(room, by_weights(weights, rng)):
            end = end.after(*push)
        yield (end.boxes & end.targets).bit_count() / end.targets.bit_count()


def _route(room: Room, box: int, distance: dict[int, int]) -> list[Push]:
    waiting, seen = [(distance[box], box, room, list[Push]())], set()
    while waiting:
        left, box, room, pushes = heappop(waiting)
        if not left:
            return pushes
        for push in room.pushes_of([box]):
            if push not in seen and (cell := sum(push)) in distance:
                seen.add(push)
                heappush(waiting, (distance[cell], cell, room.after(*push), [*pushes, push]))
    return []


@lru_cache(256)
def _pushes_to(size: int, floor: int, targets: int) -> dict[int, int]:
    """For a lone box on each cell from which it can get to one of the targets."""
    queue = cells_in(targets)
    distance = dict.fromkeys(queue, 0)
    for cell in queue:
        for step in (-size, size, -1, 1):
            if cell + step not in distance and floor >> cell + step & 1 and floor >> cell + 2 * step & 1:
                distance[cell + step] = distance[cell] + 1
                queue.append(cell + step)
    return distance


def _written(planner: Planner, room: Room, choose: Choose) -> str:
    return spaced(room.plan(planner(room, choose)))


def _without_inner_walls(room: Room, rng: Rng) -> str:
    inside = range(1, room.size - 1)
    floor = bits(row * room.size + column for row in inside for column in inside)
    return _written(box_by_box, room._replace(floor=floor), by_weights((1, 0), rng))


def _each_box_alone(room: Room, rng: Rng) -> str:
    plan, player, unfilled = [], room.player, room.targets
    for box in rng.shuffled(cells_in(room.boxes)):
        alone, distance = room._replace(boxes=1 << box, player=player), _pushes_to(room.size, room.floor, unfilled)
        if player == box or box not in distance or not (pushes := _route(alone, box, distance)):
            break
        plan += alone.plan(pushes)
        player, unfilled = pushes[-1][0], unfilled ^ 1 << sum(pushes[-1])
    return spaced(plan)


def strategies() -> list[Strategy]:
    by_box = greedy_rules(partial(_written, box_by_box), "remoteness of a target", "shelter of a target")
    paired = greedy_rules(partial(_written, by_pairing), "freedom to walk", "distance left")
    pulled = greedy_rules(partial(_written, by_pulling), "freedom to walk", "distance left")
    return [
        Strategy("ignore the inner walls", "omission", _without_inner_walls),
        Strategy("ignore the other boxes", "omission", _each_box_alone),
        *(Strategy(f"box by box, with {rule.name}", "greedy", rule.play) for rule in by_box),
        *(Strategy(f"boxes paired with targets, with {rule.name}", "greedy", rule.play) for rule in paired),
        *(Strategy(f"boxes pulled back from the targets, with {rule.name}", "greedy", rule.play) for rule in pulled),
        *greedy_rules(partial(_written, push_by_push), "nearness to a target", "loyalty to one box"),
    ]
