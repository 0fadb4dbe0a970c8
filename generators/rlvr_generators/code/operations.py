"""Operations on a list of integers, in words and in code. The code reads `xs` and fills `out`.

It keeps to the part of Python that `translation` can turn into other languages. A and B are parameters.
"""

from collections.abc import Sequence
from typing import NamedTuple


class Operation(NamedTuple):
    name: str
    tier: int
    """1 looks at one number, 2 at positions, and 3 at the rest of the list."""
    wording: str
    code: str
    ranges: tuple[Sequence[int], ...] = ()


def _each(*lines: str, before: str = "", loop: str = "x in xs") -> str:
    return "\n".join([*before.splitlines(), f"for {loop}:", *(f"    {line}" for line in lines)])


def _replace(expression: str, loop: str = "x in xs") -> str:
    return _each(f"out.append({expression})", loop=loop)


def _keep(condition: str, item: str = "x", before: str = "", loop: str = "x in xs") -> str:
    return _each(f"if {condition}:", f"    out.append({item})", before=before, loop=loop)


def _either(condition: str, one: str, other: str, loop: str = "x in xs") -> str:
    return _each(f"if {condition}:", f"    out.append({one})", "else:", f"    out.append({other})", loop=loop)


_OFFSETS = (*range(-30, 0), *range(1, 31))
_LIMITS, _LOWS, _HIGHS = range(-20, 21), range(-30, -4), range(5, 31)
_INDEX = "i in range(len(xs))"

OPERATIONS = (
    Operation("scale", 1, "Replace each number x by A*x + B.", _replace("x * A + B"), (range(2, 7), _OFFSETS)),
    Operation("mirror", 1, "Replace each number x by A - x.", _replace("A - x"), (_OFFSETS,)),
    Operation("distance", 1, "Replace each number by its distance from A.", _replace("abs(x - A)"), (_LIMITS,)),
    Operation(
        "remainder",
        1,
        "Replace each number by its remainder modulo A, which is never negative.",
        _replace("x % A"),
        (range(7, 31),),
    ),
    Operation(
        "divide", 1, "Divide each number by A, rounding towards minus infinity.", _replace("x // A"), (range(2, 6),)
    ),
    Operation("above", 1, "Keep the numbers greater than A.", _keep("x > A"), (range(-30, 11),)),
    Operation("at_most", 1, "Keep the numbers that are at most A.", _keep("x <= A"), (range(-10, 31),)),
    Operation(
        "outside",
        1,
        "Remove the numbers from A to B, both included.",
        _keep("x < A or x > B"),
        (range(-15, 0), range(16)),
    ),
    Operation("multiples", 1, "Remove the multiples of A.", _keep("x % A != 0"), (range(2, 8),)),
    Operation(
        "clamp",
        1,
        "Raise the numbers below A to A, and lower those above B to B.",
        _replace("max(A, min(B, x))"),
        (_LOWS, _HIGHS),
    ),
    Operation(
        "parity",
        1,
        "Halve each even number, and add A to each odd one.",
        _either("x % 2 == 0", "x // 2", "x + A"),
        (_OFFSETS,),
    ),
    Operation(
        "boost",
        1,
        "Add B to each number that is at least A.",
        _either("x >= A", "x + B", "x"),
        (_LIMITS, _OFFSETS[20:40]),
    ),
    Operation("reverse", 2, "Reverse the list.", _replace("xs[len(xs) - 1 - i]", _INDEX)),
    Operation("sort", 2, "Sort the list in ascending order.", "out = sorted(xs)"),
    Operation(
        "rotate",
        2,
        "Move the first number to the end, A times over.",
        _replace("xs[(i + A) % len(xs)]", _INDEX),
        (range(2, 6),),
    ),
    Operation(
        "trim",
        2,
        "Remove the first and the last number, if there are any.",
        _replace("xs[i]", "i in range(1, len(xs) - 1)"),
    ),
    Operation(
        "thin",
        2,
        "Counting positions from 1, remove the numbers whose position is a multiple of A.",
        _keep("(i + 1) % A != 0", "xs[i]", loop=_INDEX),
        (range(3, 7),),
    ),
    Operation(
        "ramp",
        2,
        "Counting positions from 0, add to each number its position times A.",
        _replace("xs[i] + i * A", _INDEX),
        (_OFFSETS[25:35],),
    ),
    Operation(
        "differences",
        2,
        "Replace the list by the differences of neighbours: each number but the first, minus the one before it.",
        _replace("xs[i] - xs[i - 1]", "i in range(1, len(xs))"),
    ),
    Operation(
        "totals",
        2,
        "Replace each number by the sum of itself and all numbers before it.",
        _each("total = total + x", "out.append(total)", before="total = 0"),
    ),
    Operation(
        "pairs",
        2,
        "Swap the first number with the second, the third with the fourth, and so on; an odd one out stays last.",
        _each(
            *("if i % 2 == 1:", "    out.append(xs[i - 1])", "elif i + 1 < len(xs):", "    out.append(xs[i + 1])"),
            *("else:", "    out.append(xs[i])"),
            loop=_INDEX,
        ),
    ),
    Operation(
        "distinct",
        3,
        "Remove each number that has the same remainder modulo A as any number before it, removed or not. "
        "Remainders are never negative.",
        _each(
            *("count = 0", "for j in range(i):", "    if (xs[i] - xs[j]) % A == 0:", "        count = count + 1"),
            *("if count == 0:", "    out.append(xs[i])"),
            loop=_INDEX,
        ),
        (range(8, 21),),
    ),
    Operation(
        "windows",
        3,
        "Replace the list by the sums of each run of A consecutive numbers, from left to right; "
        "a shorter list becomes empty.",
        _each(
            *("total = 0", "for j in range(A):", "    total = total + xs[i + j]", "out.append(total)"),
            loop="i in range(len(xs) + 1 - A)",
        ),
        (range(2, 4),),
    ),
    Operation(
        "peaks",
        3,
        "Remove, all at once, the numbers that have two neighbours and are greater than both.",
        _keep("i == 0 or i == len(xs) - 1 or xs[i] <= max(xs[i - 1], xs[i + 1])", "xs[i]", loop=_INDEX),
    ),
    Operation(
        "ranks",
        3,
        "Add to each number, all at once, A times the count of smaller numbers in the list.",
        _each("count = 0", "for y in xs:", "    if y < x:", "        count = count + 1", "out.append(x + count * A)"),
        (_OFFSETS[25:35],),
    ),
    Operation(
        "centre",
        3,
        "Subtract from each number the mean of the list, which is first rounded towards minus infinity.",
        _each("total = total + x", before="total = 0") + "\n" + _replace("x - total // len(xs)"),
    ),
    Operation(
        "bucket",
        3,
        "Go through the list with a total that starts at 0. Add each number to it and put the total in the "
        "number's place; then, if the total is A or more, set it to 0.",
        _each("total = total + x", "out.append(total)", "if total >= A:", "    total = 0", before="total = 0"),
        (range(5, 41),),
    ),
    Operation(
        "partition",
        3,
        "Move the numbers below A to the front, keeping the order within both parts.",
        _keep("x < A") + "\n" + _keep("x >= A"),
        (_LIMITS,),
    ),
    Operation(
        "shortfall",
        3,
        "Replace each number by how far it lies below the largest number so far, itself included.",
        _each(
            *("best = xs[i]", "for j in range(i):", "    best = max(best, xs[j])", "out.append(best - xs[i])"),
            loop=_INDEX,
        ),
    ),
    Operation(
        "spread",
        3,
        "Go through the list, keeping the first number and each later one "
        "that is at least A away from the last one kept.",
        _keep("len(out) == 0 or abs(x - out[len(out) - 1]) >= A"),
        (range(3, 16),),
    ),
)
