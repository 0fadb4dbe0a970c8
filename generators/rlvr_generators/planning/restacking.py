"""Plans for Blocksworld. A stack is a string of blocks, from bottom to top.

A misplaced block moves straight to its place, or by way of the table. So a shortest plan sets aside the fewest blocks
that break every circle of blocks which wait for each other.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import count, pairwise

from rlvr_verifiers.rules.planning.blocksworld import TABLE

Move = tuple[str, str]
Waits = dict[str, set[str]]
"""For each misplaced block, the blocks that must have moved before it can go to its place."""


def supports(stacks: Sequence[str]) -> dict[str, str]:
    """What each block rests on."""
    return {block: below for stack in stacks for below, block in pairwise([TABLE, *stack])}


def written(move: Move) -> str:
    block, target = move
    return f"{block.upper()} on {target if target == TABLE else target.upper()}"


def finished_stacks(goal: Sequence[str]) -> set[str]:
    return {stack[:height] for stack in goal for height in range(len(stack) + 1)}


def restack(
    start: Sequence[str], goal: Sequence[str], set_aside: Callable[[list[str], Collection[str]], str]
) -> list[Move]:
    """Puts a block in its place where it can. Otherwise `set_aside` picks a stack, whose top goes on the table.

    It is given the stacks to pick from, and the top blocks of the stacks that are right so far.
    """
    wanted, finished, plan = supports(goal), finished_stacks(goal), []
    ready = {stack[-1]: stack for stack in start if stack in finished}
    stacks = [stack for stack in start if stack not in finished]
    while stacks:
        source = next((stack for stack in stacks if wanted[stack[-1]] == TABLE or wanted[stack[-1]] in ready), None)
        if source:
            block, target = source[-1], wanted[source[-1]]
            ready[block] = ready.pop(target, "") + block
        else:
            source = set_aside([stack for stack in stacks if len(stack) > 1], ready)
            block, target = source[-1], TABLE
            stacks.append(block)
        plan.append((block, target))
        stacks.remove(source)
        if source[:-1] not in finished:
            stacks.append(source[:-1])
        elif source[:-1]:
            ready[source[-2]] = source[:-1]
    return plan


def waits_of(start: Sequence[str], goal: Sequence[str]) -> Waits:
    finished = finished_stacks(goal)
    above = {block: stack[height + 1 :] for stack in start for height, block in enumerate(stack)}
    misplaced = {
        stack[height] for stack in start for height in range(len(stack)) if stack[: height + 1] not in finished
    }
    return {
        block: misplaced.intersection(above[block] + "".join([below + above[below] for below in stack[:height]]))
        for stack in goal
        for height, block in enumerate(stack)
        if block in misplaced
    }


def shortest_plan(start: Sequence[str], goal: Sequence[str]) -> list[Move]:
    waits = waits_of(start, goal)
    aside = next(blocks for most in count() for blocks in _breaking_sets(waits, most))
    return restack(start, goal, lambda stacks, _: next(stack for stack in stacks if stack[-1] in aside))


def _breaking_sets(waits: Waits, most: int) -> Iterator[str]:
    """Sets of at most `most` blocks that break every circle. It gives at least one, if there is any."""
    aside = ""
    while waits and len(aside) <= most:
        block = min(waits, key=lambda block: (block not in waits[block], len(waits[block])))
        if block in waits[block]:
            aside, waits = aside + block, _without(waits, block, set())
        elif len(waits[block]) <= 1:  # Setting aside the one block that it waits for is at least as good.
            waits = _without(waits, block, waits[block])
        elif len(aside) == most:
            return
        else:
            block = max(waits, key=lambda block: sum(block in others for others in waits.values()))
            for rest in _breaking_sets(_without(waits, block, set()), most - len(aside) - 1):
                yield aside + block + rest
            waits = _without(waits, block, waits[block])
    if len(aside) <= most:
        yield aside


def _without(waits: Waits, block: str, instead: set[str]) -> Waits:
    """Whatever waited for the block now waits for the blocks in `instead`."""
    return {
        one: (others - {block}) | instead if block in others else others
        for one, others in waits.items()
        if one != block
    }
