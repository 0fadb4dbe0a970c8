"""Blank the cells of a Survo puzzle while it keeps one solution. In a mask, bit n stands for cell or number n."""

from functools import lru_cache

from rlvr_generators.rng import Rng
from rlvr_generators.strategies.grids.filling import lines_of
from rlvr_generators.strategies.propagation import mask_of

Plan = list[tuple[int, int, int, int, int]]
"""In the order of the search: a blank, its row, how many blanks follow in that, and the same for its column."""
_STEPS = 1_000
_MIRROR = 256
"""More than any line's sum."""


def blanked(rng: Rng, numbers: list[int], width: int, wanted: int) -> list[int]:
    """The numbers, with up to `wanted` of them set to 0."""
    puzzle, blanks = numbers.copy(), 0
    for cell in rng.shuffled(range(len(numbers))):
        plan = _plan(len(numbers) // width, width, blanks | 1 << cell, cell)
        if not (plan and _can_differ(plan, numbers, cell)):
            puzzle[cell], blanks = 0, blanks | 1 << cell
            if blanks.bit_count() == wanted:
                break
    return puzzle


@lru_cache(maxsize=1 << 12)
def _plan(height: int, width: int, blanks: int, newest: int) -> Plan:
    """It leaves out the blanks that lines with a single one settle, and is empty if the newest is among those."""
    lines = [[cell for cell in line if blanks >> cell & 1] for line in lines_of(height, width)]
    while alone := mask_of(line[0] for line in lines if len(line) == 1):
        if alone >> newest & 1:
            return []
        lines = [[cell for cell in line if not alone >> cell & 1] for line in lines]
    plan, cell = [], newest
    while True:
        row, column = cell // width, height + cell % width
        lines[row].remove(cell)
        lines[column].remove(cell)
        plan.append((cell, row, len(lines[row]), column, len(lines[column])))
        if not any(lines):
            return plan
        # Lines that are nearly full come first, since their last cell is forced.
        shortest = min(filter(None, lines), key=len)
        cell = min(shortest, key=lambda cell: len(lines[cell // width]) + len(lines[height + cell % width]))


def _can_differ(plan: Plan, numbers: list[int], newest: int) -> bool:
    """Whether a solution has another number in the newest blank. True also if the search runs out of steps."""
    left, missing, mirrored = [0] * len(numbers), 0, 0
    for cell, row, _, column, _ in plan:
        left[row] += numbers[cell]
        left[column] += numbers[cell]
        missing |= 1 << numbers[cell]
        mirrored |= 1 << _MIRROR - numbers[cell]
    steps = _STEPS

    def search(depth: int, pool: int, mirror: int, banned: int = 0) -> bool:
        """`mirror` holds the pool's numbers counted down from `_MIRROR`, so one shift finds the pairs with a sum."""
        nonlocal steps
        if depth == len(plan) or (steps := steps - 1) < 0:
            return True
        _, row, more_across, column, more_down = plan[depth]
        across, down, options = left[row], left[column], pool & ~banned
        for total, more in ((across, more_across), (down, more_down)):
            options &= 1 << total if not more else mirror >> _MIRROR - total if more == 1 else (1 << total) - 1
        while options:
            number = options.bit_length() - 1
            options ^= 1 << number
            left[row], left[column] = across - number, down - number
            if search(depth + 1, pool ^ 1 << number, mirror ^ 1 << _MIRROR - number):
                return True
        left[row], left[column] = across, down
        return False

    return search(0, missing, mirrored, banned=1 << numbers[newest])
