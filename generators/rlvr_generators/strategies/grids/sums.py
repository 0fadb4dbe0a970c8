"""Cheap strategies for Survo and magic squares, where missing numbers must bring each line to its sum."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.grids import filling
from rlvr_generators.strategies.grids.lines import distinct_sum
from rlvr_generators.strategies.propagation import Network, all_different, mask_of

DIAGONALS, USED_ONCE = "the diagonals", "that each number is used once"


class Facts(NamedTuple):
    width: int
    cells: Sequence[int]
    """A blank is 0."""
    missing: Sequence[int]
    sums: Sequence[int]
    """Of the rows, of the columns, and in a magic square of the diagonals."""


def network(facts: Facts, ignored: str = "") -> Network:
    """Its variables are the blanks."""
    sums = [distinct_sum(blanks, left) for blanks, left in _open_lines(facts, ignored)]
    count = len(facts.missing)
    if ignored == USED_ONCE:
        return Network(filling.digit_masks([0] * count, len(facts.cells)), sums)
    return Network([mask_of(facts.missing)] * count, [*sums, all_different(range(count))])


def _open_lines(facts: Facts, ignored: str = "") -> list[tuple[list[int], int]]:
    """Each line's blanks, and what they must add up to."""
    width, cells = facts.width, facts.cells
    height = len(cells) // width
    diagonals = [range(0, len(cells), width + 1), range(width - 1, len(cells) - 1, width - 1)]
    kinds = [filling.ROWS] * height + [filling.COLUMNS] * width + [DIAGONALS] * 2
    lines = list(zip(filling.lines_of(height, width) + diagonals, kinds, facts.sums, strict=False))
    blanks = [cell for cell, number in enumerate(cells) if not number]
    return [
        ([blanks.index(cell) for cell in line if not cells[cell]], total - sum([cells[cell] for cell in line]))
        for line, kind, total in filling.heeded(lines, ignored)
        if kind != ignored and not all(cells[cell] for cell in line)
    ]


def _answer(facts: Facts, values: Sequence[int]) -> str:
    filled = iter(values)
    return filling.in_rows([number or next(filled) for number in facts.cells], facts.width)


def _swap_while_it_helps(facts: Facts, rng: Rng) -> str:
    """It starts with the largest numbers where the lines lack the most."""
    lines, places = _open_lines(facts), range(len(facts.missing))
    through = [{number for number, (blanks, _) in enumerate(lines) if place in blanks} for place in places]
    needs = [sum(lines[line][1] / len(lines[line][0]) for line in crossing) / len(crossing) for crossing in through]
    order = sorted(rng.shuffled(places), key=needs.__getitem__)
    values = [sorted(facts.missing)[order.index(place)] for place in places]
    lacking = [left - sum(values[place] for place in blanks) for blanks, left in lines]
    improved = True
    while improved:
        improved = False
        for one, other in rng.shuffled(combinations(places, 2)):
            gain = values[other] - values[one]
            after = {line: lacking[line] - gain for line in through[one] - through[other]}
            after |= {line: lacking[line] + gain for line in through[other] - through[one]}
            if sum([new**2 - lacking[line] ** 2 for line, new in after.items()]) < 0:
                values[one], values[other], improved = values[other], values[one], True
                lacking = [after.get(line, old) for line, old in enumerate(lacking)]
    return _answer(facts, values)


def strategies(*kinds: str) -> list[Strategy]:
    return [
        *filling.filling_rules(network, _answer, filling.ROWS, filling.COLUMNS, *kinds),
        filling.most_fillings(network, _answer),
        Strategy("large numbers where most is lacking, then swaps that help", "greedy", _swap_while_it_helps),
    ]


WEIGHED_FILLINGS = filling.weighed_fillings(network, _answer)
