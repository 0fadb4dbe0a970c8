"""The Towers of Hanoi, between any two positions."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import permutations

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.planning.hanoi import STRATEGIES, Positions
from rlvr_generators.task import Draft, Task
from rlvr_generators.wording import spaced
from rlvr_verifiers.rules.planning.hanoi import PEGS, HanoiChecker

_REMEMBERED = 4_096
_PEG_ORDERS = ["".join(order) for order in permutations(PEGS)]
# A move is the names of two pegs, such as "ac".
_UNDOING = {order[:2]: order[1::-1] for order in _PEG_ORDERS}
_WRITTEN = {move: " to ".join(move.upper()) for move in _UNDOING}
_STEPS = {move: f"Move a disk from {written}." for move, written in _WRITTEN.items()}
_NAMING = {order[:2]: str.maketrans(order, PEGS) for order in _PEG_ORDERS}


@dataclass(frozen=True)
class Hanoi(Task):
    """Move disks from one random position to another. Any legal plan is accepted."""

    revision = 2
    grows_by = "length"
    example = "A to C, B to A, ..."
    measure_name = "moves in the shortest plan"
    levels = LevelTable(disks=(4, 4, 5, 7, 7, 7, 8, 8, 9, 9), most_moves=(9, 15, 24, 45, 70, 127, 150, 255, 330, 511))

    disks: int = knob("disks; the largest always has to move", low=2, high=10)
    most_moves: int = knob("moves in the shortest plan, at most", low=1, high=1_023)

    def generate(self, rng: Rng) -> Draft:
        smaller = 3 ** (self.disks - 1)
        for _ in self.attempts(20_000):
            source, spare, target = list(rng.choice(_PEG_ORDERS))
            above_start = _position(rng.below(smaller), self.disks - 1)
            above_goal = _position(rng.below(smaller), self.disks - 1)
            # The largest disk moves once, or twice by way of the spare peg.
            once = _distance(above_start, spare) + 1 + _distance(above_goal, spare)
            twice = _distance(above_start, target) + 2 ** (self.disks - 1) + 1 + _distance(above_goal, source)
            if min(once, twice) <= self.most_moves:
                break
        if once <= twice:
            plan, last = [*_gather(above_start, spare), source + target], spare
        else:
            across = _gather(target * (self.disks - 1), source)
            plan, last = [*_gather(above_start, target), source + spare, *across, spare + target], source
        plan += [_UNDOING[move] for move in reversed(_gather(above_goal, last))]
        start, goal = above_start + source, above_goal + target
        return Draft(
            question=(
                f"Disks of sizes 1 to {self.disks} rest on three pegs, listed from bottom to top. A move takes the "
                "top disk of one peg to another, and never puts it on a smaller disk. Turn the start into the goal."
                f"\n\nStart:\n{_drawn(start)}\n\nGoal:\n{_drawn(goal)}\n\n"
                "Answer with the moves in order, each from one peg to another. The plan need not be the shortest."
            ),
            identity=(start, goal),
            answer=", ".join([_WRITTEN[move] for move in plan]),
            verifier=HanoiChecker(start, goal),
            measure=len(plan),
            worked_steps=[_STEPS[move] for move in plan],
            facts=Positions(start, goal),
        )

    def strategies(self) -> Sequence[Strategy]:
        return STRATEGIES

    def invariant(self, identity: tuple[str, str]) -> object:
        """Pegs are named by where the largest disk starts and ends. A plan read backwards leads from goal to start."""
        start, goal = identity
        forwards = (start + goal).translate(_NAMING[start[-1] + goal[-1]])
        backwards = (goal + start).translate(_NAMING[goal[-1] + start[-1]])
        return min(forwards, backwards)

    def disguise(self, identity: tuple[str, str], rng: Rng) -> object:
        naming = str.maketrans(PEGS, rng.choice(_PEG_ORDERS))
        return tuple(pegs.translate(naming) for pegs in rng.shuffled(identity))


@lru_cache(_REMEMBERED)
def _position(code: int, disks: int) -> str:
    """Each disk's peg, from the smallest, by the digits of `code` in base 3."""
    return "".join(PEGS[code // 3**disk % 3] for disk in range(disks))


@cache
def _third(one: str, other: str) -> str:
    return PEGS.replace(one, "").replace(other, "")


@lru_cache(_REMEMBERED)
def _distance(pegs: str, target: str) -> int:
    moves = 0
    for disk in reversed(range(len(pegs))):
        if pegs[disk] != target:
            moves, target = moves + (1 << disk), _third(pegs[disk], target)
    return moves


@lru_cache(_REMEMBERED)
def _gather(pegs: str, target: str) -> tuple[str, ...]:
    """The fewest moves that bring all the disks onto one peg."""
    if not (pegs := pegs.rstrip(target)):
        return ()
    spare = _third(pegs[-1], target)
    return (*_gather(pegs[:-1], spare), pegs[-1] + target, *_gather(spare * (len(pegs) - 1), target))


@lru_cache(_REMEMBERED)
def _drawn(pegs: str) -> str:
    stacks = ([size for size in range(len(pegs), 0, -1) if pegs[size - 1] == peg] for peg in PEGS)
    return "\n".join(f"{peg}: {spaced(stack) or 'empty'}" for peg, stack in zip(PEGS.upper(), stacks, strict=True))
