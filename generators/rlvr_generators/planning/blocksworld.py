"""Blocksworld."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import isqrt
from string import ascii_lowercase

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.planning.restacking import Yard, supports, written
from rlvr_generators.planning.screening import candidates_knob, hardest
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.planning.blocksworld import SCREEN, STRATEGIES, wins
from rlvr_generators.task import Draft, Task
from rlvr_generators.wording import drawn, listed
from rlvr_verifiers.rules.planning.blocksworld import BlocksworldChecker

_FEWEST_FOR_EVEN_STACKS = 12

Instance = tuple[list[str], list[str]]


@dataclass(frozen=True)
class Blocksworld(Task):
    """Restack blocks in as few moves as the shortest plan takes. Any such plan is accepted."""

    revision = 2
    example = "A on table, B on C, ..."
    measure_name = "blocks"
    levels = LevelTable(
        blocks=(4, 5, 7, 9, 14, 22, 23, 24, 25, 26), candidates=(1, 1, 2, 3, 6, 300, 300, 300, 300, 300)
    )

    blocks: int = knob("blocks", low=3, high=26)
    candidates: int = candidates_knob()

    def generate(self, rng: Rng) -> Draft:
        return self._posed(hardest(wins, self._yard, SCREEN, self.candidates, rng, self._varied))

    def strategies(self) -> Sequence[Strategy]:
        return STRATEGIES

    def invariant(self, identity: Instance) -> object:
        """Blocks go by their places and not their letters. A plan read backwards leads from goal to start."""
        start, goal = identity
        return min(_by_places(start, goal), _by_places(goal, start))

    def disguise(self, identity: Instance, rng: Rng) -> object:
        naming = str.maketrans(ascii_lowercase, "".join(rng.shuffled(ascii_lowercase)))
        return [sorted(stack.translate(naming) for stack in stacks) for stacks in rng.shuffled(identity)]

    def _yard(self, rng: Rng) -> Yard:
        pairs = ((self._stacks(rng), self._stacks(rng)) for _ in self.attempts())
        return self._between(*next(pair for pair in pairs if pair[0] != pair[1]))

    def _varied(self, yard: Yard, rng: Rng) -> Yard:
        """Two blocks trade places in the start or in the goal."""
        pair = "".join(rng.sample(ascii_lowercase[: self.blocks], 2))
        sides, trade = [list(yard.start), list(yard.goal)], str.maketrans(pair, pair[::-1])
        side = rng.below(2)
        sides[side] = sorted([stack.translate(trade) for stack in sides[side]])
        return self._yard(rng) if sides[0] == sides[1] else self._between(*sides)

    def _between(self, start: list[str], goal: list[str]) -> Yard:
        return Yard(start, _untangled(goal, start) if self.blocks >= _FEWEST_FOR_EVEN_STACKS else goal)

    def _posed(self, yard: Yard) -> Draft:
        start, goal, plan = yard.start, yard.goal, yard.shortest_plan()
        moves = list(map(written, plan))
        return Draft(
            question=(
                "Blocks stand in stacks on a table. Each line is a stack, from bottom to top; the order of the stacks "
                "does not matter. A move takes the top block of a stack, and puts it on the table or on top of "
                f"another stack. Turn the start into the goal in at most {len(plan)} moves.\n\n"
                f"Start:\n{drawn(map(str.upper, start))}\n\nGoal:\n{drawn(map(str.upper, goal))}\n\n"
                "Answer with the moves in order, each as the block and what it is put on."
            ),
            identity=(start, goal),
            answer=listed(moves),
            verifier=BlocksworldChecker(supports(start), supports(goal), len(plan)),
            measure=self.blocks,
            worked_steps=[f"Put {move}." for move in moves],
            facts=yard,
        )

    def _stacks(self, rng: Rng) -> list[str]:
        order = "".join(rng.shuffled(ascii_lowercase[: self.blocks]))
        if self.blocks < _FEWEST_FOR_EVEN_STACKS:
            cuts = sorted(rng.sample(range(1, self.blocks), rng.between(self.blocks // 7, isqrt(self.blocks))))
            return sorted(order[start:end] for start, end in pairwise([0, *cuts, self.blocks]))
        count = max(3, (self.blocks + rng.between(2, 5)) // 6)
        return sorted(order[first::count] for first in range(count))


def _untangled(goal: list[str], start: list[str]) -> list[str]:
    """Reorders each stack of the goal, so that two blocks which start in one stack end up the other way round.

    Otherwise the upper one plainly has to be set aside, and such blocks leave little to choose.
    """
    origins, untangled = {block: origin for origin in start for block in origin}, []
    for stack in goal:
        shares = {origin: [block for block in origin if block in stack] for origin in start}
        untangled.append("".join([shares[origins[block]].pop() for block in stack]))
    return sorted(untangled)


def _by_places(stacks: list[str], others: list[str]) -> list[list[tuple[int, int]]]:
    """The stacks, with each block told by its height in the other position and the size of its stack there."""
    places = {block: (height, len(stack)) for stack in others for height, block in enumerate(stack)}
    return sorted([places[block] for block in stack] for stack in stacks)
