"""Walks through a maze that never take back a choice, and a search that settles for any path."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial, reduce
from heapq import heappop, heappush

from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.greedy import Choose, by_weights, greedy_rules, random_weights
from rlvr_generators.wording import listed
from rlvr_verifiers.reading.moves import STEPS
from rlvr_verifiers.rules.planning.board import Board, Cell, neighbour
from rlvr_verifiers.rules.planning.maze import MazeChecker

FEATURES = ("nearness to the goal", "straightness", "length of the corridor ahead")
OPPOSITE = {"up": "down", "down": "up", "left": "right", "right": "left"}
_GLANCE = 3
"""A dead end of up to this many cells is seen to be one."""
_FAR_SIGHT = 6
Plan = Callable[[Board, Rng], list[str]]


def gap(one: Cell, other: Cell) -> int:
    return abs(one[0] - other[0]) + abs(one[1] - other[1])


def greedy_walk(maze: Board, choose: Choose, ends: str = "SG") -> list[str]:
    here, goal = map(maze.find_one, ends)
    unvisited, moves = maze.floor - {here}, list[str]()

    def leads_on(cell: Cell, before: Cell, depth: int) -> bool:
        if cell not in unvisited:
            return False
        onward = (near for move in STEPS if (near := neighbour(cell, move)) != before)
        return cell == goal or not depth or any(leads_on(near, cell, depth - 1) for near in onward)

    def run(cell: Cell, move: str) -> int:
        return 1 + run(neighbour(cell, move), move) if cell in maze.floor else 0

    while here != goal:
        options = {
            move: (-gap(near, goal), moves[-1:] == [move], run(near, move))
            for move in STEPS
            if leads_on(near := neighbour(here, move), here, _GLANCE)
        }
        if not options:
            break
        moves.append(choose(options))
        unvisited.remove(here := neighbour(here, moves[-1]))
    return moves


def best_first_path(maze: Board, rng: Rng, ends: str = "SG") -> list[str]:
    """The path of a search that always goes on from the cell nearest to the goal."""
    here, goal = map(maze.find_one, ends)
    unseen, moves, waiting = maze.floor - {here}, list[str](), list[tuple[float, Cell, list[str]]]()
    while here != goal:
        for move in STEPS:
            if (near := neighbour(here, move)) in unseen:
                unseen.remove(near)
                heappush(waiting, (gap(near, goal) + rng.random(), near, [*moves, move]))
        _, here, moves = heappop(waiting)
    return moves


def far_sighted_walk(maze: Board, rng: Rng) -> list[str]:
    """At each fork it takes the way that, a few moves on, is nearest to the goal."""
    here, goal = maze.find_one("S"), maze.find_one("G")
    unvisited, moves = maze.floor - {here}, list[str]()

    def outlook(move: str) -> int:
        reached = {neighbour(here, move)}
        left = unvisited - reached
        for depth in range(_FAR_SIGHT):
            if goal in reached:
                return depth - _FAR_SIGHT
            reached = {neighbour(cell, onward) for cell in reached for onward in STEPS} & left
            left -= reached
        return min((gap(cell, goal) for cell in reached), default=len(maze.floor))

    while here != goal and (options := [move for move in STEPS if neighbour(here, move) in unvisited]):
        moves.append(min(rng.shuffled(options), key=outlook) if options[1:] else options[0])
        unvisited.remove(here := neighbour(here, moves[-1]))
    return moves


PLANS: dict[str, Plan] = {
    "search on from the cell nearest to the goal": best_first_path,
    f"look {_FAR_SIGHT} moves ahead at each fork": far_sighted_walk,
}


def greed_arrives(rows: Sequence[str], moves: int, rng: Rng) -> bool:
    """Whether some way of heading for the goal, or from it for the start, crosses the maze in that many moves."""
    maze = MazeChecker(rows)

    def walks() -> Iterator[tuple[str, list[str]]]:
        for ends in ("SG", "GS", "SG", "GS", "SG", "SG"):  # Ties are many, and fall differently each time.
            yield ends, best_first_path(maze, rng, ends)
        for _ in range(3):
            yield "SG", far_sighted_walk(maze, rng)
        for ends in ("SG", "GS"):
            yield ends, greedy_walk(maze, by_weights([8, *random_weights(2, rng)], rng), ends)

    return any(
        len(walk) == moves and reduce(neighbour, walk, maze.find_one(ends[0])) == maze.find_one(ends[1])
        for ends, walk in walks()
    )


def _through_walls(maze: Board, rng: Rng) -> list[str]:
    (row, column), (goal_row, goal_column) = map(maze.find_one, "SG")
    vertical = ["down"] * (goal_row - row) + ["up"] * (row - goal_row)
    return rng.shuffled(vertical + ["right"] * (goal_column - column) + ["left"] * (column - goal_column))


def along_the_wall(floor: set[Cell], start: Cell, heading: int, hand: int) -> Iterator[tuple[str, Cell]]:
    """Each move and the cell reached, without end. `hand` is 1 for the right and -1 for the left."""
    clockwise, here = ("up", "right", "down", "left"), start
    while True:
        heading += hand
        while neighbour(here, clockwise[heading % 4]) not in floor:
            heading -= hand
        here = neighbour(here, clockwise[heading % 4])
        yield clockwise[heading % 4], here


def _from_the_goal(rows: Sequence[str], choose: Choose) -> str:
    return listed(OPPOSITE[move] for move in reversed(greedy_walk(MazeChecker(rows), choose, "GS")))


def _any_path(rows: Sequence[str], rng: Rng) -> str:
    maze = MazeChecker(rows)
    goal, unvisited, waiting = maze.find_one("G"), set(maze.floor), [(maze.start, list[str]())]
    while waiting[-1][0] != goal:
        cell, moves = waiting.pop()
        if cell in unvisited:
            unvisited.remove(cell)
            waiting += [(neighbour(cell, move), [*moves, move]) for move in rng.shuffled(STEPS)]
    return listed(waiting[-1][1])


def _walked(plan: Plan, rows: Sequence[str], rng: Rng) -> str:
    return listed(plan(MazeChecker(rows), rng))


def _greedy(rows: Sequence[str], choose: Choose) -> str:
    return listed(greedy_walk(MazeChecker(rows), choose))


def strategies() -> list[Strategy]:
    backwards = greedy_rules(_from_the_goal, *FEATURES)[-1]
    return [
        Strategy("ignore the walls", "omission", lambda rows, rng: listed(_through_walls(MazeChecker(rows), rng))),
        Strategy("the first path that a depth-first search finds", "greedy", _any_path),
        *(Strategy(name, "greedy", partial(_walked, plan)) for name, plan in PLANS.items()),
        Strategy("a random mix of the greedy rules, from the goal", "greedy", backwards.play),
        *greedy_rules(_greedy, *FEATURES),
    ]
