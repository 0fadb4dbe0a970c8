"""Plans for the tile puzzles that take whichever move brings the board nearest to the goal, and never undo one."""

from collections.abc import Callable, Sequence
from functools import partial
from math import inf
from operator import getitem
from typing import NamedTuple

from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.greedy import Choose, greedy_rules
from rlvr_generators.wording import listed

Tiles = tuple[int, ...]
_LONGEST_PLAN = 120
_FEATURES = ("nearness to home", "nearness of the farthest tiles", "number of tiles at home")


class Puzzle(NamedTuple):
    start: Tiles
    goal: Tiles


Moves = Callable[[Tiles], Sequence[tuple[str, Tiles]]]
"""The text of each move from a position, and the position that it leads to."""


def greedy_plan(moves_from: Moves, distances: Sequence[Sequence[int]], puzzle: Puzzle, choose: Choose) -> str:
    """It enters no position twice, and gives up after as many moves without a new best as there are tiles."""
    homes = sorted(range(len(puzzle.goal)), key=puzzle.goal.__getitem__)
    unused = [0] * min(puzzle.goal)  # Tiles count from 1 where there is no gap.
    away = [unused + [row[home] * bool(puzzle.goal[home]) for home in homes] for row in distances]
    tiles, seen, plan = puzzle.start, {puzzle.start}, list[str]()
    least, patience = sum(map(getitem, away, tiles)), len(tiles)
    while tiles != puzzle.goal and patience and len(plan) < _LONGEST_PLAN:
        options = {}
        for move, after in moves_from(tiles):
            if after not in seen:
                steps = list(map(getitem, away, after))
                options[move, after] = (-sum(steps), -sum([step * step for step in steps]), steps.count(0))
        if not options:
            break
        move, tiles = choose(options)
        seen.add(tiles)
        plan.append(move)
        left = -options[move, tiles][0]
        least, patience = (left, len(tiles)) if left < least else (least, patience - 1)
    return listed(plan)


def looking_ahead(moves_from: Moves, distances: Sequence[Sequence[int]], puzzle: Puzzle, rng: Rng) -> str:
    """It judges each move by the best one that could follow, with squared distances, and enters no position twice."""
    homes = {tile: cell for cell, tile in enumerate(puzzle.goal)}
    away = [{tile: row[home] ** 2 if tile else 0 for tile, home in homes.items()} for row in distances]
    tiles, seen, plan = puzzle.start, {puzzle.start}, list[str]()

    def outlook(option: tuple[str, Tiles]) -> float:
        if option[1] == puzzle.goal:
            return -1
        following = (after for _, after in moves_from(option[1]) if after not in seen)
        return min([sum(map(getitem, away, after)) for after in following], default=inf)

    while tiles != puzzle.goal and len(plan) < _LONGEST_PLAN:
        if not (options := [option for option in moves_from(tiles) if option[1] not in seen]):
            break
        move, tiles = min(rng.shuffled(options), key=outlook)
        seen.add(tiles)
        plan.append(move)
    return listed(plan)


def strategies(moves_from: Moves, distances: Sequence[Sequence[int]]) -> list[Strategy]:
    """Those that move tiles away from home cannot end at the goal, and are left out."""
    rules = greedy_rules(partial(greedy_plan, moves_from, distances), *_FEATURES)
    return [rule for rule in rules if "lowest" not in rule.name]
