"""Negate some variables of a small formula, so that its clauses with one sign throughout matter."""

from collections.abc import Sequence
from functools import reduce
from operator import and_, or_

from rlvr_generators.logic.knights_statements import all_worlds, knight_worlds
from rlvr_generators.rng import Rng

_TRIES, _TIMES_THE_SOLUTIONS = 40, 16
_MOST_SOLUTIONS = 2


def telling_signs(rng: Rng, variables: int, clauses: Sequence[Sequence[int]]) -> list[int] | None:
    """A factor of 1 or -1 for each variable, from x1, or None if it finds none.

    With them, most solutions of the formula without its clauses of one sign are no solutions of the whole.
    """
    true_in, everywhere = knight_worlds(variables), all_worlds(variables)
    described = [
        (
            sum([1 << abs(literal) - 1 for literal in clause]),
            sum([1 << -literal - 1 for literal in clause if literal < 0]),
            reduce(or_, [true_in[each - 1] if each > 0 else everywhere ^ true_in[-each - 1] for each in clause]),
        )
        for clause in clauses
    ]

    def solutions_without(flipped: int) -> int:
        """Without the clauses that have no "NOT" once these variables are negated."""
        kept = [worlds for named, negated, worlds in described if flipped & named != negated]
        return reduce(and_, kept, everywhere).bit_count()

    if (solutions := reduce(and_, [worlds for *_, worlds in described]).bit_count()) > _MOST_SOLUTIONS:
        return None
    flipped, best = 0, 0
    for _ in range(_TRIES):
        changed = flipped ^ 1 << rng.below(variables) ^ 1 << rng.below(variables) ^ 1 << rng.below(variables)
        if (fewest := min(solutions_without(changed), solutions_without(~changed))) >= best:
            flipped, best = changed, fewest
        if best >= _TIMES_THE_SOLUTIONS * solutions:
            return [-1 if flipped >> place & 1 else 1 for place in range(variables)]
    return None
