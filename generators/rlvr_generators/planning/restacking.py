"""Plans for Blocksworld. A stack is a string of blocks, from bottom to top, and a set of blocks is a bit mask.

A misplaced block moves straight to its place, or by way of the table. So a shortest plan sets aside the fewest blocks
that break every circle of blocks which wait for each other. A large problem has several yards, which share no stack.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import pairwise
from string import ascii_letters

from rlvr_verifiers.rules.planning.blocksworld import TABLE

BITS = {block: 1 << place for place, block in enumerate(ascii_letters)}

Move = tuple[str, str]
Waits = dict[str, int]
"""For each misplaced block, the blocks that must have moved before it can go to its place."""


def supports(stacks: Iterable[Sequence[str]]) -> dict[str, str]:
    """What each block rests on."""
    return {block: below for stack in stacks for below, block in pairwise([TABLE, *stack])}


def name_of(block: str, yard: int) -> str:
    """The first yard has A to Z and A2 to Z2, and the next goes on from A3."""
    alphabet = 2 * yard + block.isupper()
    return f"{block.upper()}{alphabet + 1 if alphabet else ''}"


def written(plans: Iterable[Iterable[Move]]) -> list[str]:
    """The moves of each yard's plan in turn."""
    return [
        f"{name_of(block, yard)} on {target if target == TABLE else name_of(target, yard)}"
        for yard, plan in enumerate(plans)
        for block, target in plan
    ]


def blocks_under(stacks: Sequence[str], marks: dict[str, int] = BITS) -> dict[str, int]:
    """For each block, the union of the `marks` of the blocks under it."""
    found = {}
    for stack in stacks:
        under = 0
        for block in stack:
            found[block] = under
            under |= marks[block]
    return found


class Yard:
    """A start and a goal, and which blocks wait for which on the way between them."""

    def __init__(self, start: Sequence[str], goal: Sequence[str]) -> None:
        self.start, self.goal = start, goal
        self.under_at_start, self.under_in_goal = blocks_under(start), blocks_under(goal)
        self.above_at_start = blocks_under([stack[::-1] for stack in start])
        self.burying = blocks_under(goal, self.above_at_start)
        """For each block, the blocks that start above one which belongs under it."""
        self._piles = []
        """Each stack of the start that is wrong, its misplaced blocks, and how many lie in place under those."""
        for stack in start:
            for placed, block in enumerate(stack):
                if self.under_at_start[block] != self.under_in_goal[block]:
                    self._piles.append((stack, BITS[block] | self.above_at_start[block], placed))
                    break
        self.misplaced = sum([blocks for _, blocks, _ in self._piles])
        self.waits = {
            block: (self.above_at_start[block] | under | self.burying[block]) & self.misplaced
            for block, under in self.under_in_goal.items()
            if BITS[block] & self.misplaced
        }
        self._enough = len(self.waits)
        self._too_few = -1

    @cached_property
    def backwards(self) -> "Yard":
        """From the goal to the start. Setting the same blocks aside serves both ways."""
        return Yard(self.goal, self.start)

    @cached_property
    def above_in_goal(self) -> dict[str, int]:
        return blocks_under([stack[::-1] for stack in self.goal])

    @cached_property
    def buried(self) -> dict[str, int]:
        """For each block, the blocks that belong above one which starts under it."""
        return blocks_under(self.start, self.above_in_goal)

    def set_aside(self, pick: Callable[[list[str], int], str]) -> str:
        """The blocks that go by way of the table, in order, if a block is put in its place whenever one can be.

        Otherwise `pick` is given the stacks and the misplaced blocks that have not moved, and names a top block.
        """
        unmoved, aside = self.misplaced, ""
        while unmoved := self.place_all(unmoved):
            piles = [(stack, placed, (blocks & unmoved).bit_count()) for stack, blocks, placed in self._piles]
            block = pick(
                [stack[: placed + left] for stack, placed, left in piles if left and placed + left > 1], unmoved
            )
            unmoved, aside = unmoved ^ BITS[block], aside + block
        return aside

    def place_all(self, unmoved: int, aside: str = "") -> int:
        """The blocks that still have not moved, once every block that can go to its place, or `aside`, has gone."""
        before, waits = -1, self.waits | dict.fromkeys(aside, 0) if aside else self.waits
        while unmoved != before:
            before = unmoved
            for stack, blocks, placed in self._piles:
                while (left := blocks & unmoved) and not waits[top := stack[placed + left.bit_count() - 1]] & unmoved:
                    unmoved ^= BITS[top]
        return unmoved

    def plan(self, aside: str) -> list[Move]:
        """The moves, if one of these blocks goes on the table whenever no block can go to its place."""
        wanted, unmoved, plan = supports(self.goal), self.misplaced, []
        waiting = dict(self.waits)
        next_aside = iter(self.set_aside(lambda stacks, _: next(stack[-1] for stack in stacks if stack[-1] in aside)))
        while waiting:
            # The goal lists lower blocks first, so a block's support is placed before it.
            if block := next((block for block, others in waiting.items() if not others & unmoved), None):
                del waiting[block]
                plan.append((block, wanted[block]))
            else:
                plan.append((block := next(next_aside), TABLE))
            unmoved &= ~BITS[block]
        return plan

    def shortest_plan(self) -> list[Move]:
        fewest = "".join(self.waits)
        while (fewer := _breaking_set(self.waits, min(len(fewest) - 1, self._enough))) is not None:
            fewest = fewer
        return self.plan(fewest)

    def is_shortest(self, aside: str) -> bool:
        """Whether no plan sets fewer blocks aside. It remembers what it has proved, since most calls ask the same."""
        if self._too_few + 1 < len(aside) <= self._enough:
            if (fewer := _breaking_set(self.waits, len(aside) - 1)) is None:
                self._too_few = len(aside) - 1
            else:
                self._enough = len(fewer)
        return len(aside) == self._too_few + 1


def _breaking_set(waits: Waits, most: int) -> str | None:
    """At most `most` blocks that break every circle, if there are such."""
    aside, waits = "", dict(waits)
    while waits and len(aside) <= most:
        size = len(waits)
        for block in list(waits):
            others = waits[block]
            if others & BITS[block]:
                aside += block
                _drop(waits, block, 0)
            elif not others & (others - 1):  # Setting aside the one block that it waits for is at least as good.
                _drop(waits, block, others)
        if len(waits) == size:
            if len(aside) == most:
                return None
            block = _most_awaited(waits)
            _drop(without := dict(waits), block, 0)
            if (rest := _breaking_set(without, most - len(aside) - 1)) is not None:
                return aside + block + rest
            _drop(waits, block, waits[block])
    return aside if len(aside) <= most else None


def _most_awaited(waits: Waits) -> str:
    """A block that many others wait for. It looks at those that wait for the fewest first, since they matter most."""
    common = -1
    for others in sorted(waits.values(), key=int.bit_count):
        common = common & others or common
    return ascii_letters[common.bit_length() - 1]


def _drop(waits: Waits, block: str, instead: int) -> None:
    """Whatever waited for the block now waits for the blocks in `instead`."""
    del waits[block]
    bit = BITS[block]
    for one, others in waits.items():
        if others & bit:
            waits[one] = others ^ bit | instead
