"""Blocksworld."""

from dataclasses import dataclass
from itertools import pairwise
from math import isqrt
from string import ascii_lowercase

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.task import Draft, Task
from rlvr_generators.wording import drawn, listed, wording_rng
from rlvr_verifiers.rules.planning.blocksworld import TABLE, BlocksworldChecker


@dataclass(frozen=True)
class Blocksworld(Task):
    """Restack blocks within a number of moves that leaves little to waste. Any such plan is accepted."""

    example = "A on table, B on C, ..."
    measure_name = "moves allowed"
    levels = LevelTable(blocks=(4, 5, 6, 7, 9, 11, 14, 17, 21, 26))

    blocks: int = knob("blocks", low=3, high=26)

    def generate(self, rng: Rng) -> Draft:
        pairs = ((self._stacks(rng), self._stacks(rng)) for _ in self.attempts())
        start, goal = next(pair for pair in pairs if pair[0] != pair[1])
        words = wording_rng((start, goal))
        plan = min((_plan(words, start, goal) for _ in range(1 + self.blocks // 3)), key=len)
        moves = [f"{block.upper()} on {target if target == TABLE else target.upper()}" for block, target in plan]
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
            verifier=BlocksworldChecker(_supports(start), _supports(goal), len(plan)),
            measure=len(plan),
            worked_steps=[f"Put {move}." for move in moves],
        )

    def _stacks(self, rng: Rng) -> list[str]:
        order = "".join(rng.shuffled(ascii_lowercase[: self.blocks]))
        cuts = sorted(rng.sample(range(1, self.blocks), rng.between(self.blocks // 7, isqrt(self.blocks))))
        return sorted(order[start:end] for start, end in pairwise([0, *cuts, self.blocks]))


def _supports(stacks: list[str]) -> dict[str, str]:
    return {block: below for stack in stacks for below, block in pairwise([TABLE, *stack])}


def _plan(rng: Rng, start: list[str], goal: list[str]) -> list[tuple[str, str]]:
    """Puts a block in its final place where it can, and otherwise a misplaced one on the table."""
    stacks, plan, wanted = list(start), [], _supports(goal)
    finished = {stack[:height] for stack in goal for height in range(1, len(stack) + 1)}
    while unfinished := [index for index, stack in enumerate(stacks) if stack and stack not in finished]:
        ready = {stack[-1]: index for index, stack in enumerate(stacks) if stack in finished}
        placeable = [index for index in unfinished if (below := wanted[stacks[index][-1]]) == TABLE or below in ready]
        index = placeable[0] if placeable else rng.choice([index for index in unfinished if len(stacks[index]) > 1])
        stacks[index], block = stacks[index][:-1], stacks[index][-1]
        plan.append((block, target := wanted[block] if placeable else TABLE))
        if target == TABLE:
            stacks.append(block)
        else:
            stacks[ready[target]] += block
    return plan
