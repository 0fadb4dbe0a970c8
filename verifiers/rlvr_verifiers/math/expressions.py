"""Compare formulas by their values at fixed points."""

import zlib
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial

from rlvr_verifiers.limits import MAX_DETAIL_BITS
from rlvr_verifiers.math.arithmetic import EXACT, TooLarge, Undefined, Value, size
from rlvr_verifiers.math.evaluation import Evaluator, Point
from rlvr_verifiers.math.nodes import Node, Rational, variables, walk

_POINTS, _ENOUGH_POINTS = 40, 3
_CHEAP_DETAIL = 256
_COUNTING_LETTERS = ("k", "m", "n")


def _generic(index: int, name: str) -> Rational:
    return Fraction(_draw(index, name) % 100_003 + 1, 10_007)


def _varied(index: int, name: str) -> Rational:
    """Whole and fractional, of both signs and many sizes, so that every piece of |x| or ⌊x⌋ is met."""
    draw = _draw(index, name)
    sign = -1 if draw >> 20 & 1 and index % 4 > 1 else 1
    if index % 4 == 0:
        return 2 + draw % (11 + index**2 // 8)
    reach = 2000 if index >= _POINTS - 3 else (4, 1, 24)[index % 4 - 1]
    if name in _COUNTING_LETTERS:
        return sign * (2 + draw % (reach + 13))
    return sign * reach * Fraction(draw % 1008 + 1, 1009)


def _draw(index: int, name: str) -> int:
    # Squared, since a checksum alone is linear and would tie the variables' signs together.
    return (zlib.crc32(f"{name} {index}".encode(errors="replace")) + 0x9E3779B9) ** 2 >> 16 & 0xFFFFFFFF


def points_for(nodes: Sequence[Node]) -> Iterator[Point]:
    """Ratios of polynomials need only a few points. Anything else may change from one region to the next."""
    if not variables(*nodes):
        yield partial(_generic, 0)
    elif all(_is_rational(part) for node in nodes for part in walk(node)):
        yield from (partial(_generic, index) for index in range(_ENOUGH_POINTS + 1))
    else:
        yield from (partial(_varied, index) for index in range(_POINTS))


def _is_rational(node: Node) -> bool:
    if node.kind != "function" or node.name == "inverse" or not variables(node):
        return True
    return node.name == "power" and node.parts[1].kind == "number" and node.parts[1].number.denominator == 1


class Expressions:
    def __init__(self, natural_log: bool) -> None:
        self.arithmetic = Evaluator(natural_log)

    def same(self, gold: Node, given: Node) -> bool:
        if gold.kind == given.kind == "number":
            return gold.number == given.number
        if (one := _signed_square(gold)) and (other := _signed_square(given)):
            return one[0] * other[1] == other[0] * one[1]
        try:
            return self._holds((gold, given), self.arithmetic.equal)
        except (Undefined, TooLarge) as reason:
            if self._same_build(gold, given):
                return True
            if isinstance(reason, TooLarge):
                raise
            return False

    def proportion(self, gold: Node, given: Node) -> int:
        """The sign of the constant that turns one into the other, or 0 if there is none."""
        arithmetic = self.arithmetic

        def first_ratio() -> tuple[Point, int]:
            for point in points_for((gold, given)):
                try:
                    one, other = arithmetic.value(gold, point), arithmetic.value(given, point)
                    if one and other:
                        return point, arithmetic.order(arithmetic.multiply(one, arithmetic.inverse(other)), 0)
                except (Undefined, TooLarge):
                    continue
            raise Undefined

        def in_step(one: Value, other: Value) -> bool:
            first, second = arithmetic.value(gold, anchor), arithmetic.value(given, anchor)
            return arithmetic.equal(arithmetic.multiply(one, second), arithmetic.multiply(other, first))

        try:
            anchor, sign = arithmetic.settle(first_ratio, _CHEAP_DETAIL)
            return sign if self._holds((gold, given), in_step) else 0
        except Undefined:
            return 0

    def rounds_to(self, exact: Node, decimal: Node, or_cut: bool = False) -> bool:
        """Whether a constant whose decimals never end is written so, to the last place of `decimal`."""
        arithmetic, step = self.arithmetic, Fraction(decimal.step or 1)

        def near(value: Value, written: Value) -> bool:
            if isinstance(value, EXACT) and _terminates(value) and not or_cut:
                return False
            error = abs(arithmetic.add(arithmetic.real(value), -written))
            return arithmetic.order(error, step if or_cut else step / 2) < 0

        try:
            return not variables(exact) and self._holds((exact, decimal), near)
        except (Undefined, TooLarge):
            return False

    def _holds(self, pair: tuple[Node, Node], test: Callable[[Value, Value], bool]) -> bool:
        """Points at which values grow huge are costly, so they are used only if the others are too few."""
        try:
            return self._holds_at_points(pair, test, _CHEAP_DETAIL)
        except TooLarge:
            return self._holds_at_points(pair, test, MAX_DETAIL_BITS)

    def _holds_at_points(self, pair: tuple[Node, Node], test: Callable[[Value, Value], bool], detail: int) -> bool:
        """At every point where both are real. If too few are, then at every point where both are defined."""
        arithmetic, (gold, given) = self.arithmetic, pair
        signs_matter = any(part.name == "abs" for part in walk(gold))

        def at(point: Point) -> tuple[bool, bool]:
            arithmetic.left_the_reals = False
            expected = arithmetic.value(gold, point)
            gold_is_real = not arithmetic.left_the_reals
            found = arithmetic.value(given, point)
            return test(expected, found), gold_is_real and (signs_matter or not arithmetic.left_the_reals)

        real = 0
        others: list[bool] = []
        failure: Exception = Undefined()
        points = list(points_for(pair))
        for point in points:
            try:
                agrees, counts = arithmetic.settle(partial(at, point), detail)
            except (Undefined, TooLarge) as reason:
                failure = failure if isinstance(failure, TooLarge) else reason
                continue
            if not counts:
                others.append(agrees)
            elif agrees:
                real += 1
            else:
                return False
        needed = min(_ENOUGH_POINTS, len(points))
        if real + len(others) < needed:
            raise failure
        return real >= needed or all(others)

    def _same_build(self, gold: Node, given: Node) -> bool:
        """For values that cannot be worked out: the same operation on equal operands."""
        if (gold.kind, gold.name, len(gold.parts)) != (given.kind, given.name, len(given.parts)) or not gold.parts:
            return gold == given
        left, right = list(gold.parts), list(given.parts)
        if gold.kind in ("sum", "product"):
            for part in gold.parts:
                self.arithmetic.spend(len(right) // 4)
                if part in right:
                    left.remove(part)
                    right.remove(part)
        return all(one == other or self.same(one, other) for one, other in zip(left, right, strict=True))


def _signed_square(node: Node, depth: int = 3) -> tuple[int, int] | None:
    """The terms of x|x|, for a short product of numbers and their square roots. It needs no mpmath."""
    if node.kind == "number":
        top, bottom = node.number.as_integer_ratio()
        return (top * abs(top), bottom * bottom) if size(node.number) < _CHEAP_DETAIL else None
    if node.name == "power":
        base, exponent = node.parts
        is_root = base.kind == exponent.kind == "number" and exponent.number.as_integer_ratio() == (1, 2)
        return base.number.as_integer_ratio() if is_root and base.number.numerator > 0 else None
    if not depth or len(node.parts) > 4 or (node.kind != "product" and node.name != "inverse"):
        return None
    top = bottom = 1
    for part in node.parts:
        if not (square := _signed_square(part, depth - 1)) or not square[0]:
            return None
        top, bottom = top * square[0], bottom * square[1]
    return (top, bottom) if node.kind == "product" else (bottom, top)


def _terminates(value: Rational) -> bool:
    return pow(10, value.denominator.bit_length(), value.denominator) == 0
