"""Cheap strategies for Numbrix. Each number is a variable, and its value is its cell, counted from 0."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from rlvr_generators.grids.lattice import lattice
from rlvr_generators.strategies.greedy import Choose, greedy_rules
from rlvr_generators.strategies.grids import filling
from rlvr_generators.strategies.propagation import Constraint, Network, all_different, values_in


class Facts(NamedTuple):
    size: int
    cells: Sequence[int]
    """A blank is 0."""


def network(facts: Facts, _: str = "") -> Network:
    given = {number: 1 << cell for cell, number in enumerate(facts.cells) if number}
    steps = range(len(facts.cells))
    blanks = (1 << len(steps)) - 1 - sum(given.values())
    inner = sum(1 << cell for cell in steps if cell % facts.size)
    narrow = partial(_narrow_stretch, facts.size, inner)
    ends = sorted({1, *given, len(steps)})
    stretches = [Constraint(range(first - 1, last), narrow) for first, last in pairwise(ends)]
    return Network([given.get(step + 1, blanks) for step in steps], [*stretches, all_different(steps)])


def _narrow_stretch(size: int, inner: int, masks: list[int]) -> list[int]:
    """Each number lies between two different cells that can hold its neighbours. `inner` lacks the first column."""
    for _ in range(2):
        cells, *later = masks
        masks = [cells]
        for mask in later:
            cells = mask & (cells << 1 & inner | (cells & inner) >> 1 | cells << size | cells >> size)
            masks.append(cells)
        masks.reverse()
    for step in range(1, len(masks) - 1):
        if masks[step] & masks[step] - 1:
            cells = masks[step - 1] | masks[step + 1]
            right, left, below, above = cells << 1 & inner, (cells & inner) >> 1, cells << size, cells >> size
            masks[step] &= right & left | below & above | (right | left) & (below | above)
    return masks


def _answer(facts: Facts, path: list[int]) -> str:
    numbers = {cell: number for number, cell in enumerate(path, 1)}
    return filling.in_rows([given or numbers.get(cell, 1) for cell, given in enumerate(facts.cells)], facts.size)


def _walk(facts: Facts, choose: Choose) -> str:
    """It extends the settled stretches by one number at a time, and propagates after each."""
    whole, sides = network(facts), lattice(facts.size).sides
    masks = whole.propagated()
    while undecided := [step for step, mask in enumerate(masks) if mask & mask - 1]:
        step = min(undecided, key=lambda step: masks[step].bit_count())
        taken = {mask.bit_length() for mask in masks if not mask & mask - 1}
        options = {
            cell: [sum(near not in taken for near in sides[cell + 1]), -sum(mask >> cell & 1 for mask in masks)]
            for cell in values_in(masks[step])
        }
        whole.assign(masks, step, choose({cell: [-exits, rarity] for cell, (exits, rarity) in options.items()}))
    return _answer(facts, [mask.bit_length() - 1 for mask in masks])


STRATEGIES = [
    *filling.filling_rules(network, _answer),
    *greedy_rules(_walk, "count of closed sides", "scarcity of other numbers for the cell"),
]
