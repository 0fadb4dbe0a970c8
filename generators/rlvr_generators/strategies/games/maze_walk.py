"""Walkers who keep no map. In fog they read nothing but the cells around them."""

from collections.abc import Callable, Generator, Sequence
from functools import partial
from itertools import islice

from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.greedy import Choose, greedy_rules
from rlvr_generators.strategies.planning.maze import FEATURES, OPPOSITE, along_the_wall, gap, greedy_walk
from rlvr_verifiers.reading.moves import STEPS
from rlvr_verifiers.rules.planning.board import Board, neighbour
from rlvr_verifiers.rules.planning.maze import MazeChecker

Moves = Generator[str, str, None]
Rule = Callable[[list[str], str, Rng], str]
"""Takes the open moves, the last move and an `Rng`."""
_CLOCKWISE = ("up", "right", "down", "left")
_RANDOM_WALKS = 10


def a_wall_leads_to_the_goal(maze: MazeChecker) -> bool:
    goal = maze.find_one("G")
    walks = (along_the_wall(maze.floor, maze.start, heading, 1) for heading in range(4))
    return any(cell == goal for walk in walks for _, cell in islice(walk, 3 * len(maze.floor)))


def random_arrivals(maze: MazeChecker, rng: Rng) -> int:
    """How many of a few random walks reach the goal in the time of a full search."""
    ways = {cell: [move for move in STEPS if neighbour(cell, move) in maze.floor] for cell in maze.floor}
    goal, arrivals = maze.find_one("G"), 0
    for _ in range(_RANDOM_WALKS):
        here, move = maze.start, rng.choice(_CLOCKWISE)
        for _ in range(2 * len(maze.floor)):
            move = _onward(ways[here], move, rng)
            if (here := neighbour(here, move)) == goal:
                arrivals += 1
                break
    return arrivals


def _by_sight(rule: Rule, rows: Sequence[str], rng: Rng) -> Moves:
    move = rng.choice(_CLOCKWISE)
    while True:
        view: Board = MazeChecker(rows)
        here = view.find_one("@" if view.find("@") else "S")
        move = rule([each for each in STEPS if neighbour(here, each) in view.floor], move, rng)
        rows = (yield move).split("\n\n")[1].replace(" ", "").splitlines()


def _onward(moves: list[str], last: str, rng: Rng) -> str:
    return rng.choice([move for move in moves if move != OPPOSITE[last]] or moves)


def _by_hand(hand: int, moves: list[str], last: str, _: Rng) -> str:
    return min(moves, key=lambda move: (1 + hand * (_CLOCKWISE.index(last) - _CLOCKWISE.index(move))) % 4)


def _greedy(rows: Sequence[str], choose: Choose) -> Moves:
    for move in greedy_walk(MazeChecker(rows), choose):  # noqa: UP028 A list cannot be sent observations.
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
    return [*walkers, Strategy("ignore the walls", "omission", _blindly), *greedy_rules(_greedy, *FEATURES)]
