"""Blocksworld."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import isqrt
from string import ascii_lowercase

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.planning.restacking import shortest_plan, supports, written
from rlvr_generators.planning.screening import candidates_knob, screened
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.planning.blocksworld import SCREEN, STRATEGIES, Stacks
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
        blocks=(4, 5, 7, 9, 14, 22, 23, 24, 25, 26), candidates=(1, 1, 2, 3, 6, 120, 120, 120, 160, 220)
    )

    blocks: int = knob("blocks", low=3, high=26)
    candidates: int = candidates_knob()

    def generate(self, rng: Rng) -> Draft:
        return screened(self._draft, SCREEN, self.candidates, rng, self._varied)

    def strategies(self) -> Sequence[Strategy]:
        return STRATEGIES

    def invariant(self, identity: Instance) -> object:
        """Blocks go by their places and not their letters. A plan read backwards leads from goal to start."""
        start, goal = identity
        return min(_by_places(start, goal), _by_places(goal, start))

    def disguise(self, identity: Instance, rng: Rng) -> object:
        naming = str.maketrans(ascii_lowercase, "".join(rng.shuffled(ascii_lowercase)))
        return [sorted(stack.translate(naming) for stack in stacks) for stacks in rng.shuffled(identity)]

    def _draft(self, rng: Rng) -> Draft:
        pairs = ((self._stacks(rng), self._stacks(rng)) for _ in self.attempts())
        start, goal = next(pair for pair in pairs if pair[0] != pair[1])
        return self._posed(start, goal)

    def _varied(self, stacks: Stacks, rng: Rng) -> Draft:
        """Two blocks trade places in the start or in the goal."""
        pair = "".join(rng.sample(ascii_lowercase[: self.blocks], 2))
        sides = [list(stacks.start), list(stacks.goal)]
        side = rng.below(2)
        sides[side] = sorted(stack.translate(str.maketrans(pair, pair[::-1])) for stack in sides[side])
        return self._draft(rng) if sides[0] == sides[1] else self._posed(*sides)

    def _posed(self, start: list[str], goal: list[str]) -> Draft:
        if self.blocks >= _FEWEST_FOR_EVEN_STACKS:
            goal = sorted(_untangled(stack, start) for stack in goal)
        plan = shortest_plan(start, goal)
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
            facts=Stacks(start, goal),
        )

    def _stacks(self, rng: Rng) -> list[str]:
        order = "".join(rng.shuffled(ascii_lowercase[: self.blocks]))
        if self.blocks < _FEWEST_FOR_EVEN_STACKS:
            cuts = sorted(rng.sample(range(1, self.blocks), rng.between(self.blocks // 7, isqrt(self.blocks))))
            return sorted(order[start:end] for start, end in pairwise([0, *cuts, self.blocks]))
        count = max(3, (self.blocks + rng.between(2, 5)) // 6)
        return sorted(order[first::count] for first in range(count))


def _untangled(stack: str, start: list[str]) -> str:
    """Reorders a stack of the goal, so that two blocks which start in one stack end up the other way round.

    Otherwise the upper one plainly has to be set aside, and such blocks leave little to choose.
    """
    origins = {block: origin for origin in start for block in origin}
    from_the_top = {origin: iter([block for block in origin[::-1] if block in stack]) for origin in start}
    return "".join(next(from_the_top[origins[block]]) for block in stack)


def _by_places(stacks: list[str], others: list[str]) -> list[list[tuple[int, int]]]:
    """The stacks, with each block told by its height in the other position and the size of its stack there."""
    places = {block: (height, len(stack)) for stack in others for height, block in enumerate(stack)}
    return sorted([places[block] for block in stack] for stack in stacks)
