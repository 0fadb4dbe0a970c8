"""Blocksworld."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from math import isqrt
from string import ascii_letters

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.planning.restacking import Yard, name_of, supports, written
from rlvr_generators.planning.screening import candidates_knob, hardest
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.planning.blocksworld import SCREEN, STRATEGIES, wins
from rlvr_generators.task import Draft, Task
from rlvr_generators.wording import drawn, listed
from rlvr_verifiers.rules.planning.blocksworld import BlocksworldChecker

_FEWEST_FOR_EVEN_STACKS = 12
_MOST_STACKS = 6

Instance = Sequence[list[str]]
"""The start and the goal of each yard in turn."""


@dataclass(frozen=True)
class Blocksworld(Task):
    """Restack blocks in as few moves as the shortest plan takes. Any such plan is accepted."""

    revision = 2
    example = "A on table, B on C, ..."
    measure_name = "blocks"
    # A good greedy rule finds a shortest plan for nine in ten yards of 26 blocks, and about half of those of 52.
    levels = LevelTable(blocks=(4, 5, 7, 9, 14, 100, 102, 104, 150, 156), candidates=(1, 1, 2, 3, 6, 8, 8, 8, 6, 6))

    blocks: int = knob("blocks", low=3, high=208)
    candidates: int = candidates_knob()

    def generate(self, rng: Rng) -> Draft:
        # The search for a shortest plan is too slow in a yard with more blocks than there are letters.
        count = -(-self.blocks // len(ascii_letters))
        sizes = [(self.blocks + yard) // count for yard in range(count)]
        return self._posed([hardest(wins, partial(self._yard, size), SCREEN, self.candidates, rng) for size in sizes])

    def strategies(self) -> Sequence[Strategy]:
        return STRATEGIES

    def invariant(self, identity: Instance) -> object:
        """Blocks go by their places and not their letters. A plan read backwards leads from goal to start."""
        yards = zip(identity[::2], identity[1::2], strict=True)
        return sorted(min(_by_places(start, goal), _by_places(goal, start)) for start, goal in yards)

    def disguise(self, identity: Instance, rng: Rng) -> object:
        naming = str.maketrans(ascii_letters, "".join(rng.shuffled(ascii_letters)))
        sides = identity[:: rng.choice((1, -1))]
        return [sorted(stack.translate(naming) for stack in stacks) for stacks in sides]

    def _yard(self, blocks: int, rng: Rng) -> Yard:
        pairs = ((_stacks(blocks, rng), _stacks(blocks, rng)) for _ in self.attempts())
        start, goal = next(pair for pair in pairs if pair[0] != pair[1])
        return Yard(start, _untangled(goal, start) if blocks >= _FEWEST_FOR_EVEN_STACKS else goal)

    def _posed(self, yards: list[Yard]) -> Draft:
        start, goal = _named([yard.start for yard in yards]), _named([yard.goal for yard in yards])
        moves = written(yard.shortest_plan() for yard in yards)
        return Draft(
            question=(
                "Blocks stand in stacks on a table. Each line is a stack, from bottom to top; the order of the stacks "
                "does not matter. A move takes the top block of a stack, and puts it on the table or on top of "
                f"another stack. Turn the start into the goal in at most {len(moves)} moves.\n\n"
                f"Start:\n{drawn(start)}\n\nGoal:\n{drawn(goal)}\n\n"
                "Answer with the moves in order, each as the block and what it is put on."
            ),
            identity=[side for yard in yards for side in (yard.start, yard.goal)],
            answer=listed(moves),
            verifier=BlocksworldChecker(_lowered(supports(start)), _lowered(supports(goal)), len(moves)),
            measure=self.blocks,
            worked_steps=[f"Put {move}." for move in moves],
            facts=yards,
        )


def _stacks(blocks: int, rng: Rng) -> list[str]:
    order = "".join(rng.shuffled(ascii_letters[:blocks]))
    if blocks < _FEWEST_FOR_EVEN_STACKS:
        cuts = sorted(rng.sample(range(1, blocks), rng.between(blocks // 7, isqrt(blocks))))
        return sorted(order[start:end] for start, end in pairwise([0, *cuts, blocks]))
    count = min(max(3, (blocks + rng.between(2, 5)) // 6), _MOST_STACKS)
    return sorted(order[first::count] for first in range(count))


def _named(yards: Sequence[Sequence[str]]) -> list[list[str]]:
    """The stacks of all the yards, as the prompt shows them."""
    return sorted([name_of(block, yard) for block in stack] for yard, stacks in enumerate(yards) for stack in stacks)


def _lowered(resting: dict[str, str]) -> dict[str, str]:
    return {block.lower(): below.lower() for block, below in resting.items()}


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
