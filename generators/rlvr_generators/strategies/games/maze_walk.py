"""Walkers who keep no map. In fog they read nothing but the cells around them, and go to a goal in sight."""

from collections.abc import Callable, Generator, Sequence
from functools import partial
from itertools import islice

from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.greedy import Choose, greedy_rules
from rlvr_generators.strategies.planning.maze import FEATURES, OPPOSITE, PLANS, Plan, along_the_wall, gap, greedy_walk
from rlvr_verifiers.reading.moves import STEPS
from rlvr_verifiers.rules.planning.board import Cell, neighbour
from rlvr_verifiers.rules.planning.maze import MazeChecker

Moves = Generator[str, str, None]
Rule = Callable[[list[str], str, Rng], str]
"""Takes the open moves, the last move and an `Rng`."""
_CLOCKWISE = ("up", "right", "down", "left")
_RANDOM_WALKS = 30
_LONGEST_WAY_IN_SIGHT = 6


def cells_in_sight_of_the_goal(maze: MazeChecker, sight: int) -> set[Cell]:
    """Those from which a walker sees the goal, and the whole way to it."""
    found = set()
    ways = [[maze.find_one("G")]]
    for way in ways:
        here = way[-1]
        if all(abs(here[0] - row) <= sight and abs(here[1] - column) <= sight for row, column in way):
            found.add(here)
        if len(way) <= _LONGEST_WAY_IN_SIGHT:
            near = (neighbour(here, move) for move in STEPS)
            ways += [[*way, cell] for cell in near if cell in maze.floor and cell not in way]
    return found


def a_wall_leads_to(targets: set[Cell], maze: MazeChecker) -> bool:
    headings = [at - 1 for at, move in enumerate(_CLOCKWISE) if neighbour(maze.start, move) in maze.floor]
    walks = (along_the_wall(maze.floor, maze.start, heading, 1) for heading in headings)
    return any(cell in targets for walk in walks for _, cell in islice(walk, 3 * len(maze.floor)))


def chance_of_wandering_to(targets: set[Cell], maze: MazeChecker, turns: int, rng: Rng) -> float:
    """Of a few random walks that turn back only at dead ends, the share that reach a target in time."""
    near = {at: [cell for move in STEPS if (cell := neighbour(at, move)) in maze.floor] for at in maze.floor}
    steps = [(before, here) for before in sorted(near) for here in near[before]]
    number_of = {step: number for number, step in enumerate(steps)}
    onward = [
        []
        if here in targets
        else [number_of[here, cell] for cell in near[here] if cell != before or len(near[here]) == 1]
        for before, here in steps
    ]
    draw, arrivals = rng.random, 0
    for _ in range(_RANDOM_WALKS):
        options = onward[number_of[maze.start, rng.choice(near[maze.start])]]
        for _ in range(turns - 1):
            if not options:
                break
            options = onward[options[int(draw() * len(options))] if len(options) > 1 else options[0]]
        arrivals += not options
    return arrivals / _RANDOM_WALKS


def _by_sight(rule: Rule, rows: Sequence[str], rng: Rng) -> Moves:
    move = rng.choice(_CLOCKWISE)
    while True:
        view = MazeChecker(rows)
        here = view.find_one("@" if view.find("@") else "S")
        move = _to_a_goal_in_sight(view, here) or rule(
            [each for each in STEPS if neighbour(here, each) in view.floor], move, rng
        )
        rows = (yield move).split("\n\n")[1].replace(" ", "").splitlines()


def _to_a_goal_in_sight(view: MazeChecker, here: Cell) -> str | None:
    if not (view.find("@") and view.find("G") and here in view.distance):
        return None
    return next(move for move in STEPS if view.distance.get(neighbour(here, move)) == view.distance[here] - 1)


def _onward(moves: list[str], last: str, rng: Rng) -> str:
    return rng.choice([move for move in moves if move != OPPOSITE[last]] or moves)


def _by_hand(hand: int, moves: list[str], last: str, _: Rng) -> str:
    return min(moves, key=lambda move: (1 + hand * (_CLOCKWISE.index(last) - _CLOCKWISE.index(move))) % 4)


def _greedy(rows: Sequence[str], choose: Choose) -> Moves:
    for move in greedy_walk(MazeChecker(rows), choose):  # noqa: UP028 A list cannot be sent observations.
        yield move


def _planned(plan: Plan, rows: Sequence[str], rng: Rng) -> Moves:
    for move in plan(MazeChecker(rows), rng):  # noqa: UP028
        yield move


def _blindly(rows: Sequence[str], rng: Rng) -> Moves:
    here, goal = map(MazeChecker(rows).find_one, "SG")
    blocked: set[str] = set()
    while True:
        untried = rng.shuffled(move for move in STEPS if move not in blocked)
        move = min(untried, key=lambda each: gap(neighbour(here, each), goal))
        if "blocked" in (yield move):
            blocked.add(move)
        else:
            here, blocked = neighbour(here, move), set()


def strategies(fog: bool) -> list[Strategy]:
    rules: dict[str, Rule] = {
        "a random walk": lambda moves, _, rng: rng.choice(moves),
        "a random walk that turns back only at dead ends": _onward,
        "keep to the right wall": partial(_by_hand, 1),
        "keep to the left wall": partial(_by_hand, -1),
    }
    walkers = [Strategy(name, "greedy", partial(_by_sight, rule)) for name, rule in rules.items()]
    if fog:
        return walkers
    planners = [Strategy(name, "greedy", partial(_planned, plan)) for name, plan in PLANS.items()]
    return [*walkers, Strategy("ignore the walls", "omission", _blindly), *planners, *greedy_rules(_greedy, *FEATURES)]
