"""Compare single values, with their units, percent signs, bases and rounding."""

from fractions import Fraction

from rlvr_verifiers.math import vocabulary as known
from rlvr_verifiers.math.expressions import Expressions
from rlvr_verifiers.math.literals import literal
from rlvr_verifiers.math.nodes import EXPRESSIONS, Node, Rational, function, is_plain, multiplied, walk
from rlvr_verifiers.math.options import Options
from rlvr_verifiers.math.spans import is_span, may_be_span

_MEASURES = frozenset(known.MEASURES.values())


class Quantities:
    def __init__(self, options: Options) -> None:
        self.options = options
        self.expressions = Expressions(natural_log=options.log_base == "e")

    def same(self, gold: Node, given: Node) -> bool:
        kinds = {gold.kind, given.kind}
        if "quantity" in kinds:
            return self._same_with_units(gold, given)
        if "numeral" in kinds:
            return self._same_numeral(gold, given)
        if "ratio" in kinds:
            return self._same_ratio(gold, given)
        if "words" in kinds:
            one, other = _spelling(gold), _spelling(given)
            return one == other or (one in known.VERDICTS and known.VERDICTS[one] == known.VERDICTS.get(other or ""))
        if not kinds <= EXPRESSIONS:
            return gold == given
        if gold.kind == given.kind and gold.kind in ("percent", "degrees"):
            return self.same(gold.parts[0], given.parts[0])
        return self._same_value(gold, given) or self._same_without_sign(gold, given)

    def _same_value(self, gold: Node, given: Node) -> bool:
        if gold.kind == "product" and given.kind == "product" and _is_name(gold) and _is_name(given):
            return gold == given  # ABC may be an order of things, or a triangle.
        if (may_be_span(gold) and may_be_span(given)) or is_span(gold, is_gold=True) or is_span(given, is_gold=False):
            return may_be_span(gold) and may_be_span(given) and _terms(gold) == _terms(given)
        if not self.options.unevaluated and is_plain(gold) and not is_plain(given):
            return False
        return self.expressions.same(gold, given) or self._rounds(gold, given) or self._rounds(given, gold, True)

    def _rounds(self, exact: Node, decimal: Node, is_gold: bool = False) -> bool:
        decimal = as_decimal(decimal)
        if not decimal.step or self.options.rounding is None:
            return False
        digits, needed = abs(Fraction(decimal.number)) // decimal.step, self.options.rounding
        if is_gold and digits % 5 and decimal.step <= Fraction(1, 100):
            needed -= 1  # A gold of 6.67 is likelier to be rounded than one of 6.25 or 66.4.
        # Zeros at the end would let the guess 1.000 collect every value near 1.
        return 10 * digits >= 10**needed and digits % 100 != 0 and self.expressions.rounds_to(exact, decimal)

    def _same_without_sign(self, gold: Node, given: Node) -> bool:
        marked, bare = (gold, given) if gold.kind in ("percent", "degrees") else (given, gold)
        if marked.kind == "degrees":
            allowed = bare.kind != "percent" and (marked is given or self.options.units == "optional")
        elif marked.kind == "percent":
            # Up to 1, the bare number could as well be the share itself.
            amount = marked.parts[0]
            allowed = self.options.percent == "lenient" and amount.kind == "number" and not -1 <= amount.number <= 1
        else:
            return False
        pair = (gold.parts[0], given) if marked is gold else (gold, given.parts[0])
        return allowed and self._same_value(*pair)

    def _same_with_units(self, gold: Node, given: Node) -> bool:
        if _is_phrase(gold) and gold.name != given.name:
            return False
        if gold.kind != "quantity":
            if given.parts[0].kind == gold.kind:  # As in "40% more".
                return self.same(gold, given.parts[0])
            # 30 radians is not 30°, and neither is 30 cm.
            if gold.kind in ("degrees", "percent") and given.name not in ("celsius", "fahrenheit"):
                return given.name == "rad" and self.expressions.same(gold, given.parts[0])
            return self.same(gold, given.parts[0])
        if given.kind != "quantity":
            if given.kind in ("degrees", "percent") and gold.name not in ("celsius", "fahrenheit"):
                return gold.name == "rad" and self.expressions.same(gold.parts[0], given)
            return self.options.units == "optional" and self.same(gold.parts[0], given)
        return _same_unit(gold.name.split(), given.name.split()) and self.same(gold.parts[0], given.parts[0])

    def _same_numeral(self, gold: Node, given: Node) -> bool:
        """By digits, never by value: in a question about bases, the other base is the question itself."""
        if gold.kind == given.kind:
            return gold == given
        numeral, bare = (gold, given) if gold.kind == "numeral" else (given, gold)
        if numeral is gold and self.options.units == "required":
            return False
        return numeral.name.replace(".", "").isdigit() and bare == literal(numeral.name)

    def _same_ratio(self, gold: Node, given: Node) -> bool:
        if gold.kind != given.kind:
            one, other = _as_fraction(gold), _as_fraction(given)
            return {one.kind, other.kind} <= EXPRESSIONS and self._same_value(one, other)
        if len(gold.parts) != len(given.parts):
            return False
        same, pairs = self.expressions.same, list(zip(gold.parts, given.parts, strict=True))
        if all(same(*pair) for pair in pairs):
            return True
        if gold.name == given.name == "clock":  # 9:30 is not 3:10.
            return False
        first, second = (function("inverse", term) for term in pairs[0])
        return all(same(multiplied([one, first]), multiplied([other, second])) for one, other in pairs[1:])


def without_unit(node: Node) -> Node:
    return node.parts[0] if node.kind == "quantity" else node


def as_decimal(node: Node) -> Node:
    """12.5% as 0.125, with its last place."""
    if node.kind == "percent" and (inner := node.parts[0]).kind == "number":
        return inner._replace(number=Fraction(inner.number, 100), step=Fraction(inner.step, 100))
    return node


def _as_fraction(node: Node) -> Node:
    if node.kind == "ratio" and len(node.parts) == 2:
        return multiplied([node.parts[0], function("inverse", node.parts[1])])
    return node


def _terms(span: Node) -> list[tuple[str, Rational]]:
    return [(part.kind, part.number) for part in walk(span)]


def _is_phrase(node: Node) -> bool:
    """In "x increases", the word is no unit."""
    if node.kind != "quantity" or _MEASURES.issuperset(node.name.split()):
        return False
    return all(part.kind in ("variable", "product") for part in walk(node.parts[0]))


def _is_name(product: Node) -> bool:
    return all(part.kind == "variable" and part.name.isupper() for part in product.parts)


def _spelling(node: Node) -> str | None:
    """Outside \\text, a short word is read as a product of letters."""
    if node.kind == "product" and all(part.kind == "variable" for part in node.parts):
        return "".join(part.name for part in node.parts).lower()
    return node.name.lower() if node.kind in ("words", "variable") else None


def _same_unit(one: list[str], other: list[str]) -> bool:
    """The same measures. Of other words, as in "5 red apples", one side may have more."""
    measures = [[word for word in unit if word in _MEASURES or word[0] == "^"] for unit in (one, other)]
    if max(len(one) - len(measures[0]), len(other) - len(measures[1])) > 3:  # That many words are a statement.
        return one == other
    return measures[0] == measures[1] and (set(one) <= set(other) or set(other) <= set(one))
