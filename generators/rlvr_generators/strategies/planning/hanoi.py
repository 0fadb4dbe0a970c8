"""Ways to move disks without the recursion."""

from collections.abc import Iterator
from itertools import permutations
from typing import NamedTuple

from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.greedy import Choose, greedy_rules
from rlvr_generators.wording import listed
from rlvr_verifiers.rules.planning.hanoi import PEGS

_MOST_MOVES = 200


class Positions(NamedTuple):
    """Each disk's peg, from the smallest."""

    start: str
    goal: str


def _legal_moves(pegs: str) -> Iterator[tuple[str, str]]:
    for source, target in permutations(PEGS, 2):
        disk = pegs.find(source)
        if disk >= 0 and target not in pegs[:disk]:
            yield f"{source} to {target}", pegs.replace(source, target, 1)


def _walk(positions: Positions, choose: Choose) -> str | None:
    """Makes legal moves to the positions that it has seen least often, until it meets the goal."""
    pegs, plan, visits = positions.start, list[str](), dict[str, int]()
    while pegs != positions.goal and len(plan) < _MOST_MOVES:
        visits[pegs] = visits.get(pegs, 0) + 1
        moves = list(_legal_moves(pegs))
        fewest = min(visits.get(after, 0) for _, after in moves)
        options = {}
        for move, after in moves:
            if visits.get(after, 0) == fewest:
                home = [size for size, peg in enumerate(after) if peg == positions.goal[size]]
                options[move, after] = len(home), sum(1 << size for size in home)
        move, pegs = choose(options)
        plan.append(move)
    return listed(plan)


def _ignore_sizes(positions: Positions, rng: Rng) -> str:
    """Brings the disks home from the largest down, and sets what is in the way on the third peg."""
    disks = range(len(positions.start) - 1, -1, -1)
    stacks = {peg: [disk for disk in disks if positions.start[disk] == peg] for peg in PEGS}
    plan = []

    def clear(peg: str, target: str, largest: int) -> None:
        while stacks[peg] and stacks[peg][-1] <= largest:
            stacks[target].append(stacks[peg].pop())
            plan.append(f"{peg} to {target}")

    for disk in disks:
        source, target = next(peg for peg in PEGS if disk in stacks[peg]), positions.goal[disk]
        if source != target:
            spare = PEGS.replace(source, "").replace(target, "")
            for peg in rng.shuffled((source, target)):
                clear(peg, spare, disk - 1)
            clear(source, target, disk)
    return listed(plan)


STRATEGIES = [
    Strategy("ignore the rule on sizes", "omission", _ignore_sizes),
    *greedy_rules(_walk, "number of disks at home", "size of the disks at home"),
]
