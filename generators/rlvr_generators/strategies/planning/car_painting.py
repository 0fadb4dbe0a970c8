"""Cheap ways to order a line of cars: one run of a color at a time, and one pass of repairs."""

from collections.abc import Sequence
from functools import cached_property, partial
from itertools import pairwise

from rlvr_generators.planning.paint_order import best_order
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.greedy import Choose, greedy_rules
from rlvr_generators.strategies.omission import omissions
from rlvr_generators.wording import listed

Run = tuple[int, ...]


class Line:
    """It remembers the runs that it has worked out, since all the rules meet the same ones.

    Cars count from 0, and those that still wait are a bit mask.
    """

    def __init__(self, colors: Sequence[int], reach: int) -> None:
        self.colors, self.reach = colors, reach
        self.everyone = (1 << len(colors)) - 1
        self.cars_of = dict.fromkeys(colors, 0)
        for car, color in enumerate(colors):
            self.cars_of[color] |= 1 << car
        self._runs: dict[int, list[tuple[Run, int]]] = {}
        self._fewest_left: dict[tuple[int, int], int] = {}

    @cached_property
    def backwards(self) -> "Line":
        return Line(self.colors[::-1], self.reach)

    def runs(self, waiting: int) -> list[tuple[Run, int]]:
        """For each color, the cars that can go next before another can wait no longer, and who waits after them."""
        if waiting not in self._runs:
            found = self._runs[waiting] = []
            place = len(self.colors) - waiting.bit_count()
            for cars in self.cars_of.values():
                own, others, run = waiting & cars, waiting & ~cars, list[int]()
                room = _first(others) + self.reach - place if others else len(self.colors)
                while own and len(run) < room and (car := _first(own)) <= place + len(run) + self.reach:
                    run.append(car)
                    own &= own - 1
                if run:
                    found.append((tuple(run), others | own))
        return self._runs[waiting]

    def fewest_left(self, waiting: int, runs: int) -> int:
        """How few cars can still wait after so many runs. Runs to spare count below 0."""
        if not (waiting and runs):
            return waiting.bit_count() - runs
        if (waiting, runs) not in self._fewest_left:
            self._fewest_left[waiting, runs] = min([self.fewest_left(rest, runs - 1) for _, rest in self.runs(waiting)])
        return self._fewest_left[waiting, runs]


def _first(cars: int) -> int:
    return (cars & -cars).bit_length() - 1


def _by_runs(line: Line, choose: Choose) -> list[int]:
    waiting, order = line.everyone, list[int]()
    while waiting:
        options = {}
        for run, rest in line.runs(waiting):
            later = rest & line.cars_of[line.colors[run[0]]]
            again = _first(later) if later else 2 * len(line.colors)
            options[run, rest] = len(run), len(order) - run[0], min(again - len(order), 4 * line.reach) / 4
        run, waiting = choose(options)
        order += run
    return order


def _looking_ahead(runs: int, oldest_first: bool, backwards: bool, line: Line, rng: Rng) -> str:
    """Takes the run that paints the most cars together with the best few `runs` after it."""
    line = line.backwards if backwards else line
    waiting, order = line.everyone, list[int]()
    while waiting:
        options = sorted(line.runs(waiting)) if oldest_first else rng.shuffled(line.runs(waiting))
        run, waiting = min(options, key=lambda option: line.fewest_left(option[1], runs))
        order += run
    return _written(order, backwards)


def _two_orders(backwards: bool, line: Line, rng: Rng) -> str:
    """Adds a run at a time, and keeps the two orders that have painted the most cars, or else the oldest."""
    line = line.backwards if backwards else line
    orders: dict[int, Run] = {line.everyone: ()}
    while 0 not in orders:
        kept = sorted(orders, key=lambda waiting: (waiting.bit_count(), -waiting))[:2]
        orders = {rest: orders[waiting] + run for waiting in kept for run, rest in line.runs(waiting)}
    return _written(list(orders[0]), backwards)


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
    line = line.backwards if backwards else line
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
        ("three runs ahead", 3, False),
        ("two runs ahead", 2, False),
        ("two runs ahead, with ties to the oldest car", 2, True),
        ("one run ahead", 1, False),
        ("one run ahead, with ties to the oldest car", 1, True),
    )
    for ending in ("", ", from the back")
]
_REPAIRED = _rules(", then one repair a car", False, True)
_TWO_ORDERS = [
    Strategy(f"keep the two best orders{ending}", "greedy", partial(_two_orders, bool(ending)))
    for ending in ("", ", from the back")
]
_PROMISING = [rule for rule in (*_FORWARDS, *_BACKWARDS) if "highest" in rule.name or "mix" in rule.name]

SCREEN = [*_AHEAD, *_TWO_ORDERS, *_PROMISING, *_AHEAD[:4], *_AHEAD[:2] * 3]
SHORT_SCREEN = [*_OMISSIONS[:2], *_AHEAD[2:], *_PROMISING]
"""For lines so short that three runs are much of them, and that a rule left out may not matter."""
STRATEGIES = [*_OMISSIONS, *_AHEAD, *_TWO_ORDERS, *_FORWARDS, *_BACKWARDS, *_REPAIRED]
