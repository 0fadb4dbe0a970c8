"""Cheap strategies for Sudoku."""

from collections.abc import Sequence
from typing import NamedTuple

from rlvr_generators.grids.latin import square
from rlvr_generators.strategies.grids.filling import COLUMNS, ROWS, filling_rules, in_rows, latin_masks, lines_of
from rlvr_generators.strategies.grids.lines import permutation
from rlvr_generators.strategies.propagation import Network

_BOXES = "the boxes"


class Facts(NamedTuple):
    size: int
    box: tuple[int, int]
    cells: Sequence[int]


def network(facts: Facts, ignored: str = "") -> Network:
    size = facts.size
    boxes = [] if ignored == _BOXES else square(size, facts.box).groups[2 * size :]
    groups = [*lines_of(size, size, ignored), *boxes]
    return Network(latin_masks(facts.cells, groups), [permutation(group) for group in groups])


STRATEGIES = filling_rules(network, lambda facts, values: in_rows(values, facts.size), ROWS, COLUMNS, _BOXES)
