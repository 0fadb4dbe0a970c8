"""Cheap ways to order a line of cars: one run of a color at a time, and one pass of repairs."""

from collections.abc import Sequence
from functools import cache, partial
from itertools import pairwise
from typing import NamedTuple

from rlvr_generators.planning.paint_order import best_order
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.greedy import Choose, greedy_rules
from rlvr_generators.strategies.omission import omissions
from rlvr_generators.wording import listed


class Line(NamedTuple):
    colors: Sequence[int]
    reach: int


def _run(line: Line, waiting: list[int], color: int) -> list[int]:
    """The cars of a color that can go next, one after another, before some other car can wait no longer."""
    run, place = list[int](), len(line.colors) - len(waiting)
    passed = len(line.colors)
    for car in waiting:
        if car > place + line.reach or passed <= place - line.reach:
            break
        if line.colors[car] == color:
            run.append(car)
            place += 1
        else:
            passed = min(passed, car)
    return run


def _runs(line: Line, waiting: list[int]) -> list[list[int]]:
    colors = sorted({line.colors[car] for car in waiting[: line.reach + 1]})
    return [run for color in colors if (run := _run(line, waiting, color))]


def _by_runs(line: Line, choose: Choose) -> list[int]:
    waiting, order = list(range(len(line.colors))), list[int]()
    while waiting:
        options = {}
        for run in _runs(line, waiting):
            later = (car for car in waiting if car > run[-1] and line.colors[car] == line.colors[run[0]])
            again = next(later, 2 * len(line.colors))
            options[tuple(run)] = len(run), len(order) - run[0], min(again - len(order), 4 * line.reach) / 4
        for car in choose(options):
            order.append(car)
            waiting.remove(car)
    return order


def _looking_ahead(runs: int, oldest_first: bool, backwards: bool, line: Line, rng: Rng) -> str:
    """Takes the run that paints the most cars together with the best few `runs` after it."""
    if backwards:
        line = line._replace(colors=line.colors[::-1])

    @cache
    def steps(waiting: tuple[int, ...]) -> list[tuple[list[int], tuple[int, ...]]]:
        return [(run, tuple([car for car in waiting if car not in run])) for run in _runs(line, list(waiting))]

    def fewest_left(waiting: tuple[int, ...], runs: int) -> int:
        if not (waiting and runs):
            return len(waiting) - runs
        return min([fewest_left(rest, runs - 1) for _, rest in steps(waiting)])

    waiting, order = tuple(range(len(line.colors))), list[int]()
    while waiting:
        options = sorted(steps(waiting)) if oldest_first else rng.shuffled(steps(waiting))
        run, waiting = min(options, key=lambda step: fewest_left(step[1], runs))
        order += run
    return _written(order, backwards)


def _written(order: list[int], backwards: bool) -> str:
    return listed([len(order) - car for car in reversed(order)] if backwards else [car + 1 for car in order])


def _repaired(line: Line, order: list[int]) -> list[int]:
    """Moves each car once, to any place that saves a change."""

    def changes(cars: list[int]) -> int:
        return sum(line.colors[one] != line.colors[other] for one, other in pairwise(cars))

    for place in range(len(order)):
        first, last = max(0, order[place] - line.reach - 1), order[place] + line.reach + 2
        old = order[first:last]
        others = [car for car in old if car != order[place]]
        for spot in range(len(old)):
            new = [*others[:spot], order[place], *others[spot:]]
            if all(abs(car - at) <= line.reach for at, car in enumerate(new, first)) and changes(new) < changes(old):
                order[first:last] = new
                break
    return order


def _greedy(backwards: bool, repair: bool, line: Line, choose: Choose) -> str:
    if backwards:
        line = line._replace(colors=line.colors[::-1])
    order = _repaired(line, _by_runs(line, choose)) if repair else _by_runs(line, choose)
    return _written(order, backwards)


def _rules(ending: str, backwards: bool, repair: bool) -> list[Strategy]:
    features = ("length of the run", "wait of its first car", "distance to the color's next car")
    rules = greedy_rules(partial(_greedy, backwards, repair), *features)
    return [Strategy(rule.name + ending, "greedy", rule.play) for rule in rules]


def _ignoring(line: Line, kind: str, rng: Rng) -> str:
    if kind == "the limit on moving":
        palette = rng.shuffled(sorted(set(line.colors)))
        return listed(sorted(range(1, len(line.colors) + 1), key=lambda car: palette.index(line.colors[car - 1])))
    if kind == "one place of the reach":
        return listed(best_order(line.colors, line.reach - 1)[1])
    read = len(line.colors) - (len(line.colors) + 1) // 3
    return listed([*best_order(line.colors[:read], line.reach)[1], *range(read + 1, len(line.colors) + 1)])


_OMISSIONS = omissions(_ignoring, "one place of the reach", "the last third of the cars", "the limit on moving")
_FORWARDS, _BACKWARDS = _rules("", False, False), _rules(", from the back", True, False)
_AHEAD = [
    Strategy(f"look {name}{ending}", "greedy", partial(_looking_ahead, runs, oldest_first, bool(ending)))
    for name, runs, oldest_first in (
        ("two runs ahead, with ties to the oldest car", 2, True),
        ("two runs ahead", 2, False),
        ("one run ahead", 1, False),
    )
    for ending in ("", ", from the back")
]
_REPAIRED = _rules(", then one repair a car", False, True)
_PROMISING = [rule for rule in (*_REPAIRED, *_BACKWARDS) if "highest" in rule.name or "mix" in rule.name]

SCREEN = [*_OMISSIONS[:2], *_AHEAD, *_PROMISING, *_AHEAD[2:4]]
STRATEGIES = [*_OMISSIONS, *_AHEAD, *_FORWARDS, *_BACKWARDS, *_REPAIRED]
