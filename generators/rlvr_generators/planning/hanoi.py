"""The Towers of Hanoi, between any two positions."""

from dataclasses import dataclass
from functools import cache

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.task import Draft, Task
from rlvr_generators.wording import listed, spaced
from rlvr_verifiers.rules.planning.hanoi import PEGS, HanoiChecker


@dataclass(frozen=True)
class Hanoi(Task):
    """Move disks from one random position to another. Any legal plan is accepted."""

    example = "A to C, B to A, ..."
    measure_name = "moves in the shortest plan"
    levels = LevelTable(disks=(4, 4, 5, 7, 7, 7, 8, 8, 9, 9), most_moves=(9, 15, 24, 45, 70, 127, 150, 255, 330, 511))

    disks: int = knob("disks; the largest always has to move", low=2, high=10)
    most_moves: int = knob("moves in the shortest plan, at most", low=1, high=1_023)

    def generate(self, rng: Rng) -> Draft:
        for _ in self.attempts(20_000):
            start, goal = ("".join([rng.choice(PEGS) for _ in range(self.disks)]) for _ in range(2))
            if start[-1] == goal[-1]:
                continue
            spare = _third(start[-1], goal[-1])
            # The largest disk moves once, or twice by way of the spare peg.
            once = _distance(start[:-1], spare) + 1 + _distance(goal[:-1], spare)
            twice = _distance(start[:-1], goal[-1]) + 2 ** (self.disks - 1) + 1 + _distance(goal[:-1], start[-1])
            if min(once, twice) <= self.most_moves:
                break
        if once <= twice:
            plan, last = [*_gather(start[:-1], spare), start[-1] + goal[-1]], spare
        else:
            across = _gather(goal[-1] * (self.disks - 1), last := start[-1])
            plan = [*_gather(start[:-1], goal[-1]), start[-1] + spare, *across, spare + goal[-1]]
        plan += [move[::-1] for move in reversed(_gather(goal[:-1], last))]
        return Draft(
            question=(
                f"Disks of sizes 1 to {self.disks} rest on three pegs, listed from bottom to top. A move takes the "
                "top disk of one peg to another, and never puts it on a smaller disk. Turn the start into the goal."
                f"\n\nStart:\n{_drawn(start)}\n\nGoal:\n{_drawn(goal)}\n\n"
                "Answer with the moves in order, each from one peg to another. The plan need not be the shortest."
            ),
            identity=(start, goal),
            answer=listed(" to ".join(move.upper()) for move in plan),
            verifier=HanoiChecker(start, goal),
            measure=len(plan),
            worked_steps=[f"Move a disk from {move[0]} to {move[1]}." for move in map(str.upper, plan)],
        )


@cache
def _third(one: str, other: str) -> str:
    return PEGS.replace(one, "").replace(other, "")


def _distance(pegs: str, target: str) -> int:
    moves = 0
    for disk in reversed(range(len(pegs))):
        if pegs[disk] != target:
            moves, target = moves + (1 << disk), _third(pegs[disk], target)
    return moves


@cache
def _gather(pegs: str, target: str) -> tuple[str, ...]:
    """The fewest moves that bring all the disks onto one peg."""
    if not (pegs := pegs.rstrip(target)):
        return ()
    spare = _third(pegs[-1], target)
    return (*_gather(pegs[:-1], spare), pegs[-1] + target, *_gather(spare * (len(pegs) - 1), target))


def _drawn(pegs: str) -> str:
    stacks = ([size for size in range(len(pegs), 0, -1) if pegs[size - 1] == peg] for peg in PEGS)
    return "\n".join(f"{peg}: {spaced(stack) or 'empty'}" for peg, stack in zip(PEGS.upper(), stacks, strict=True))
