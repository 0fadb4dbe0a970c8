"""Constraints that draw every conclusion which one line of different numbers allows."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache, lru_cache, reduce
from operator import or_

from rlvr_generators.strategies.propagation import Constraint, values_in

Move = tuple[int, int, int]
"""A value's bit, the mask of the states in which it may be taken, and how much it adds to the state's number."""
cached_values_in = lru_cache(maxsize=1 << 14)(values_in)


@cache
def subsets_without(size: int) -> list[int]:
    """A family of subsets of `size` things is a number with one bit for each. These lack each thing in turn."""
    return [sum(1 << subset for subset in range(1 << size) if not subset >> thing & 1) for thing in range(size)]


def permutation(variables: Sequence[int]) -> Constraint:
    """As many different values as variables. It finds naked and hidden subsets of every size."""
    return Constraint(variables, _narrow_permutation, is_exact=True)


def _narrow_permutation(masks: list[int]) -> list[int]:
    taken = anywhere = 0
    undecided = []
    for place, mask in enumerate(masks):
        anywhere |= mask
        if mask & mask - 1:
            undecided.append(place)
        else:
            taken |= mask
    free = cached_values_in(anywhere & ~taken)
    if not len(free) == len(undecided) == len(masks) - taken.bit_count():
        return [0] * len(masks)
    without = subsets_without(len(free))
    moves = {value: (1 << value, without[index], 1 << index) for index, value in enumerate(free)}
    options = [[moves[value] for value in cached_values_in(masks[place] & ~taken)] for place in undecided]
    narrowed = masks.copy()
    for place, kept in zip(undecided, on_a_way(options), strict=True):
        narrowed[place] = kept
    return narrowed


def on_a_way(options: Sequence[Sequence[Move]], goals: int = -1) -> list[int]:
    """For each variable in turn, the mask of its values that lie on some way from state 0 to one of the goals."""
    reached = [1]
    for moves in options:
        before, after = reached[-1], 0
        for _, sources, step in moves:
            after |= (before & sources) << step
        reached.append(after)
    masks, wanted = [], reached.pop() & goals
    for moves in reversed(options):
        before, useful, kept = reached.pop(), 0, 0
        for bit, sources, step in moves:
            if leading := wanted >> step & sources & before:
                useful |= leading
                kept |= bit
        masks.append(kept)
        wanted = useful
    return masks[::-1]


def count_ways(options: Sequence[Sequence[Move]], goal: int) -> list[dict[int, int]]:
    """For each variable in turn, by the bit of each value, how many ways from state 0 to the goal take that value."""
    alive = [1 << goal]  # From the last variable back, the states from which the goal can be reached.
    for moves in reversed(options[1:]):
        alive.append(reduce(or_, [alive[-1] >> step & sources for _, sources, step in moves], 0))
    steps, reached = [], {0: 1}
    for moves, wanted in zip(options, reversed(alive), strict=True):
        taken = []
        for bit, sources, step in moves:
            # A byte is far quicker to look up than a bit of a long number.
            useful = (wanted >> step & sources).to_bytes(goal // 8 + 1, "little")
            taken += [
                (state, count, bit, state + step)
                for state, count in reached.items()
                if useful[state >> 3] >> (state & 7) & 1
            ]
        steps.append(taken)
        reached = defaultdict(int)
        for _, count, _, following in taken:
            reached[following] += count
    counts, onward = [], {goal: 1}
    for taken in reversed(steps):
        by_bit: dict[int, int] = defaultdict(int)
        later, onward = onward, defaultdict(int)
        for state, count, bit, following in taken:
            onward[state] += later[following]
            by_bit[bit] += count * later[following]
        counts.append(by_bit)
    return counts[::-1]


def distinct_sum(variables: Sequence[int], total: int) -> Constraint:
    """The variables take different values, which add up to the total."""
    width = total + 1
    found: list[int] = []  # The fillings met so far, each with the masks of its values side by side.

    def narrow(masks: list[int]) -> list[int]:
        field = (1 << width) - 1
        allowed, kept = sum([(mask & field) << place * width for place, mask in enumerate(masks)]), 0
        for packed in found:
            if packed & allowed == packed:
                kept |= packed
        order = sorted(range(len(masks)), key=lambda place: masks[place].bit_count())
        for place in reversed(order):
            if not (unproven := (allowed & ~kept) >> place * width & field):
                continue
            others = [other for other in order if other != place]
            options = [masks[other] for other in others]
            sums = _sums_from_each(options)
            for value in cached_values_in(unproven):
                if (addends := _addends(options, sums, 0, total - value, 1 << value)) is not None:
                    placed = zip([place, *others], [value, *addends], strict=True)
                    found.append(sum([1 << number + at * width for at, number in placed]))
                    kept |= found[-1]
        return [kept >> place * width & field for place in range(len(masks))]

    return Constraint(variables, narrow, is_exact=True)


def _sums_from_each(masks: Sequence[int]) -> list[int]:
    """For each place, the mask of the sums that the variables from there on can make, with repeats allowed."""
    sums = [1]
    for mask in reversed(masks):
        later, made = sums[-1], 0
        for value in cached_values_in(mask):
            made |= later << value
        sums.append(made)
    return sums[::-1]


def _addends(masks: Sequence[int], sums: Sequence[int], place: int, left: int, used: int) -> list[int] | None:
    """Different unused values for the variables from `place` on, which add up to `left`."""
    if left < 0 or not sums[place] >> left & 1:
        return None
    if place == len(masks):
        return []
    if place == len(masks) - 1:
        return None if used >> left & 1 else [left]
    for value in cached_values_in(masks[place] & ~used):
        if value <= left and sums[place + 1] >> left - value & 1:
            rest = _addends(masks, sums, place + 1, left - value, used | 1 << value)
            if rest is not None:
                return [value, *rest]
    return None
