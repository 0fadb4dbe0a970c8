"""The clues of Zebra puzzles, as clauses and as constraints. Values are numbered from 0, attribute by attribute."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import product
from typing import NamedTuple

from rlvr_generators.strategies.propagation import Constraint, Network, all_different, mask_of, values_in
from rlvr_generators.uniqueness import Rules


class Relation(NamedTuple):
    wording: str
    holds: Callable[[int, int], bool]
    symmetric: bool = False
    names_house: bool = False
    """The second subject is a house, not a resident."""


RELATIONS = (
    Relation("{} lives in {}", lambda a, b: a == b, names_house=True),
    Relation("{} does not live in {}", lambda a, b: a != b, names_house=True),
    Relation("{} is {}", lambda a, b: a == b, symmetric=True),
    Relation("{} is not {}", lambda a, b: a != b, symmetric=True),
    Relation("{} lives directly left of {}", lambda a, b: a + 1 == b),
    Relation("{} lives somewhere left of {}", lambda a, b: a < b),
    Relation("{} lives next to {}", lambda a, b: abs(a - b) == 1, symmetric=True),
    Relation("exactly one house stands between {} and {}", lambda a, b: abs(a - b) == 2, symmetric=True),
)


class Clue(NamedTuple):
    relation: int
    first: int
    second: int


@cache
def fitting_houses(relation: int, houses: int) -> list[tuple[int, int]]:
    return [(a, b) for a, b in product(range(houses), repeat=2) if RELATIONS[relation].holds(a, b)]


@cache
def _partners(relation: int, houses: int) -> tuple[list[list[int]], list[list[int]]]:
    """For each house of the first subject, the houses that the second may have, and the other way round."""
    pairs = fitting_houses(relation, houses)
    return (
        [[b for a, b in pairs if a == house] for house in range(houses)],
        [[a for a, b in pairs if b == house] for house in range(houses)],
    )


def place(value: int, house: int, houses: int) -> int:
    """The solver's variable for "this value is in that house"."""
    return 1 + value * houses + house


def street(houses: int, attributes: int) -> Rules:
    """Each value is in one house, and each house has one value of every attribute."""
    count = attributes * houses**2
    of_values = [list(range(start, start + houses)) for start in range(1, count + 1, houses)]
    blocks = [of_values[start : start + houses] for start in range(0, len(of_values), houses)]
    return Rules(count, [*of_values, *(group for block in blocks for group in zip(*block, strict=True))])


def clauses_of(clue: Clue, houses: int) -> Iterator[list[int]]:
    forwards, backwards = _partners(clue.relation, houses)
    first, second = place(clue.first, 0, houses), place(clue.second, 0, houses)
    if RELATIONS[clue.relation].names_house:
        yield [first + house for house in backwards[clue.second]]
        return
    for house in range(houses):
        yield [-first - house, *[second + other for other in forwards[house]]]
        yield [-second - house, *[first + other for other in backwards[house]]]


@cache
def _narrowing(relation: int, houses: int) -> Callable[[list[int]], list[int]]:
    forwards, backwards = (
        [mask_of(other for house in values_in(mask) for other in partners[house]) for mask in range(1 << houses)]
        for partners in _partners(relation, houses)
    )
    return lambda masks: [masks[0] & backwards[masks[1]], masks[1] & forwards[masks[0]]]


def network(houses: int, attributes: int, clues: Sequence[Clue]) -> Network:
    """Its variables are the values, which each take a house."""
    masks = [(1 << houses) - 1] * (houses * attributes)
    constraints = [all_different(range(start, start + houses)) for start in range(0, len(masks), houses)]
    for relation, first, second in clues:
        if RELATIONS[relation].names_house:
            masks[first] &= mask_of(_partners(relation, houses)[1][second])
        else:
            constraints.append(Constraint((first, second), _narrowing(relation, houses)))
    return Network(masks, constraints)
