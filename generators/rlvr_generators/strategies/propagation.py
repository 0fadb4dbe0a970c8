"""Solve by one constraint at a time, with no case split.

Variables are numbered from 0. The values that a variable may still take are the set bits of its mask.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy

__all__ = ["Constraint", "Network", "all_different", "count_of", "mask_of", "one_of", "propagation", "values_in"]

Facts = TypeVar("Facts")
_Changes = Sequence[tuple[int, int]]
"""Variables, each with its new mask."""


class Constraint(NamedTuple):
    """`narrow` takes the masks of the `variables`, and returns them without the values that it rules out.

    Its results are remembered, so they must follow from the masks alone.
    """

    variables: Sequence[int]
    narrow: Callable[[list[int]], Sequence[int]]
    is_exact: bool = False
    """One call rules out all that it can, so that it need not run again on its own result."""


def mask_of(values: Iterable[int]) -> int:
    """The mask that allows these values, which are small whole numbers."""
    return sum(1 << value for value in set(values))


def values_in(mask: int) -> list[int]:
    """The values that a mask allows, from the lowest up."""
    values = []
    while mask:
        values.append((mask & -mask).bit_length() - 1)
        mask &= mask - 1
    return values


def one_of(variables: Sequence[int], rows: Iterable[Sequence[int]]) -> Constraint:
    """The variables take the values of one of the rows."""
    rows_with: list[dict[int, int]] = [{} for _ in variables]
    for number, row in enumerate(rows):
        for column, value in zip(rows_with, row, strict=True):
            column[1 << value] = column.get(1 << value, 0) | 1 << number

    columns = [list(column.items()) for column in rows_with]

    def narrow(masks: list[int]) -> list[int]:
        possible = -1
        for mask, column in zip(masks, columns, strict=True):
            fitting = 0
            for bit, having in column:
                if bit & mask:
                    fitting |= having
            possible &= fitting
        narrowed = []
        for column in columns:
            kept = 0
            for bit, having in column:
                if having & possible:
                    kept |= bit
            narrowed.append(kept)
        return narrowed

    return Constraint(variables, narrow, is_exact=True)


def all_different(variables: Sequence[int]) -> Constraint:
    """It finds naked singles, and hidden singles too where every value must be used."""

    def narrow(masks: list[int]) -> list[int]:
        taken = anywhere = twice = 0
        for mask in masks:
            if not mask & mask - 1:
                if taken & mask:
                    return [0] * len(masks)
                taken |= mask
            twice |= anywhere & mask
            anywhere |= mask
        hidden = anywhere & ~twice if anywhere.bit_count() == len(masks) else 0
        return [(mask & hidden or mask & ~taken) if mask & mask - 1 else mask for mask in masks]

    return Constraint(variables, narrow)


def count_of(variables: Sequence[int], low: int, high: int, value: int = 1) -> Constraint:
    """From `low` to `high` of the variables take the value."""
    bit = 1 << value

    def narrow(masks: list[int]) -> list[int]:
        sure, possible = masks.count(bit), sum([1 for mask in masks if mask & bit])
        if sure > high or possible < low:
            return [0] * len(masks)
        if sure == high:
            return [mask if mask == bit else mask & ~bit for mask in masks]
        return [mask & bit or mask for mask in masks] if possible == low else masks

    return Constraint(variables, narrow)


class Network:
    """Variables, the values that each may take at the start, and the constraints between them."""

    def __init__(self, masks: Sequence[int], constraints: Sequence[Constraint]) -> None:
        self.masks, self.constraints = list(masks), constraints
        self._about: list[dict[int, None]] = [{} for _ in masks]
        for number, constraint in enumerate(constraints):
            for variable in constraint.variables:
                self._about[variable][number] = None
        self._changes: list[dict[tuple[int, ...], _Changes | None]] = [{} for _ in constraints]

    def propagated(self) -> list[int]:
        """The masks once no constraint narrows any further."""
        masks = self.masks.copy()
        if not self._narrow(masks, range(len(self.constraints)), strict=True):
            masks = self.masks.copy()
            self._narrow(masks, range(len(self.constraints)))
        return masks

    def guessed(self, rng: Rng, start: Sequence[int] | None = None) -> list[int]:
        """Values from guessing a variable with the fewest values left whenever propagation stalls, and never undoing.

        `start` saves the work of `propagated`, if its result is at hand.
        """
        masks = list(start or self.propagated())
        while tightest := _tightest(masks):
            variable = rng.choice(tightest)
            self.assign(masks, variable, rng.choice(values_in(masks[variable])))
        return [mask.bit_length() - 1 for mask in masks]

    def assign(self, masks: list[int], variable: int, value: int) -> None:
        """Give a variable a value, and narrow the `masks` in place by what follows."""
        masks[variable] = 1 << value
        self._narrow(masks, self._about[variable])

    def suppose(self, masks: list[int], variable: int, allowed: int) -> bool:
        """Keep a variable to the `allowed` mask, and narrow the `masks` in place. False if a constraint then fails."""
        masks[variable] &= allowed
        return self._narrow(masks, self._about[variable], strict=True)

    def odds(self, solution: Sequence[int], rng: Rng, start: Sequence[int], enough: int) -> int:
        """One run of `guessed` finds this solution once in so many times. Counting stops at `enough`."""
        masks, odds = list(start), 1
        while tightest := _tightest(masks):
            variable = rng.choice(tightest)
            odds *= masks[variable].bit_count()
            if odds >= enough:
                break
            self.suppose(masks, variable, 1 << solution[variable])
        return odds

    def solutions(self, rng: Rng, splits: int | None = None) -> Iterator[list[int]]:
        """Every solution in random order, or those that a search finds within so many case splits."""
        cases: list[tuple[list[int], Iterable[int]]] = [(self.masks.copy(), range(len(self.constraints)))]
        while cases and splits != 0:
            masks, changed = cases.pop()
            if not self._narrow(masks, changed, strict=True):
                continue
            if not (tightest := _tightest(masks)):
                yield [mask.bit_length() - 1 for mask in masks]
                continue
            splits = splits and splits - 1
            variable = rng.choice(tightest)
            for value in rng.shuffled(values_in(masks[variable])):
                cases.append(([*masks[:variable], 1 << value, *masks[variable + 1 :]], self._about[variable]))

    def _narrow(self, masks: list[int], first: Iterable[int], strict: bool = False) -> bool:
        """A constraint that can no longer hold is passed over, as by a player who presses on, unless `strict`."""
        waiting, about = dict.fromkeys(first), self._about
        while waiting:
            # The oldest first takes fewer steps. The order decides the result only if a constraint is passed over.
            number = next(iter(waiting) if strict else reversed(waiting))
            del waiting[number]
            constraint, known = self.constraints[number], self._changes[number]
            before = tuple([masks[variable] for variable in constraint.variables])
            if before not in known:
                known[before] = _changes(constraint, list(before))
            if changes := known[before]:
                for variable, mask in changes:
                    masks[variable] = mask
                    waiting |= about[variable]
                if constraint.is_exact:
                    del waiting[number]
            elif strict and changes is None:
                return False
        return True


def _changes(constraint: Constraint, before: list[int]) -> _Changes | None:
    """None if the constraint can no longer hold."""
    after = constraint.narrow(before)
    if after == before:
        return ()
    if not all(after):
        return None
    return [
        (variable, new) for variable, old, new in zip(constraint.variables, before, after, strict=True) if new != old
    ]


def _tightest(masks: Sequence[int]) -> list[int]:
    """The undecided variables with the fewest values left."""
    counts = [mask.bit_count() for mask in masks]
    fewest = min([count for count in counts if count > 1], default=None)
    return [variable for variable, count in enumerate(counts) if count == fewest]


def propagation(network: Callable[[Facts], Network], answer: Callable[[Facts, list[int]], str]) -> list[Strategy]:
    """Two strategies. One guesses all that propagation leaves open, and the other propagates after each guess.

    Args:
        network: States the facts as variables and constraints.
        answer: Takes the facts and the value of each variable, and writes the answer.
    """

    def guess_the_rest(facts: Facts, rng: Rng) -> str:
        return answer(facts, [rng.choice(values_in(mask)) for mask in network(facts).propagated()])

    def guess_when_stuck(facts: Facts, rng: Rng) -> str:
        return answer(facts, network(facts).guessed(rng))

    return [
        Strategy("one constraint at a time", "propagation", guess_the_rest),
        Strategy("one constraint at a time, and a guess when stuck", "propagation", guess_when_stuck),
    ]
