"""Compare two answers by their structure: labels, equations, lists, tuples and matrices."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction

from rlvr_verifiers.math import vocabulary as known
from rlvr_verifiers.math.arithmetic import TooLarge
from rlvr_verifiers.math.nodes import EXPRESSIONS, Node, negated, number, renamed, swapping, variables, walk
from rlvr_verifiers.math.options import Options
from rlvr_verifiers.math.quantities import Quantities, as_decimal, without_unit
from rlvr_verifiers.math.regions import MIRRORED, is_region, same_region
from rlvr_verifiers.math.statements import label_key, names_a_value, parameters

_COLLECTIONS = ("list", "set")
_SEQUENCES = ("tuple", "matrix", "record")


class Comparison:
    """Of one answer with its gold. All parts share one budget of steps."""

    def __init__(self, options: Options) -> None:
        self.options = options
        self.quantities = Quantities(options)
        self.expressions = self.quantities.expressions
        self.arithmetic = self.expressions.arithmetic

    def same(self, gold: Node, given: Node) -> bool:
        if gold == given:
            return True
        self.arithmetic.spend(3)
        if gold.kind in EXPRESSIONS and given.kind in EXPRESSIONS:
            return self.quantities.same(gold, given)
        if self._same_structure(gold, given):
            return True
        return (is_region(gold) or is_region(given)) and same_region(self.arithmetic, gold, given)

    def _same_structure(self, gold: Node, given: Node) -> bool:
        kinds = {gold.kind, given.kind}
        if kinds == {"call", "tuple"}:  # P(1, 2) is the point (1, 2).
            point, pair = (gold, given) if gold.kind == "call" else (given, gold)
            return point.name.isupper() and pair.name == "()" and self._in_order(gold.parts, given.parts)
        if gold.kind in _COLLECTIONS or given.kind in _COLLECTIONS:
            return self._same_collection(gold, given)
        if "named" in kinds:
            return self._same_named(gold, given)
        if "relation" in kinds:
            return self._same_relation(gold, given)
        if gold.kind in _SEQUENCES and given.kind in _SEQUENCES:
            return self._same_sequence(gold, given)
        if kinds == {"builder"} and len(old := variables(given)) == len(new := variables(gold)):
            bound = set(variables(gold.parts[0])), set(variables(given.parts[0]))
            if all(a == b or (a in bound[1] and b in bound[0]) for a, b in zip(old, new, strict=True)):
                return self._in_order(gold.parts, renamed(given, swapping(old, new)).parts)
        if kinds == {"combination"} and set(f"{gold.name} {given.name}".split()) == {"\\cup"}:
            return self._in_any_order(gold.parts, given.parts)
        if "quantity" in kinds and kinds & {"tuple", "matrix"}:
            return False
        return self.quantities.same(gold, given)

    def _in_order(self, gold: Sequence[Node], given: Sequence[Node]) -> bool:
        return len(gold) == len(given) and all(map(self.same, gold, given))

    def _in_any_order(self, gold: Sequence[Node], given: Sequence[Node]) -> bool:
        if len(gold) != len(given):
            return False
        expected, found = Counter(gold), Counter(given)
        unused = list((found - expected).elements())
        for wanted in (expected - found).elements():
            partner = next((item for item in unused if self.same(wanted, item)), None)
            if partner is None:
                return False
            unused.remove(partner)
        return True

    def _same_collection(self, gold: Node, given: Node) -> bool:
        if gold.kind == "named" and gold.parts[1].kind == "set":
            gold = _spread(gold)
        if given.kind == "named" and given.parts[1].kind == "set":
            given = _spread(given)
        kinds = {gold.kind, given.kind}
        if gold.kind == given.kind == "list" and is_region(gold) and (gold.name == "or") != (given.name == "or"):
            return False
        if kinds == {"list", "record"} and not _holds_sequences(gold if gold.kind == "list" else given):
            if _is_indexed(gold) or _is_indexed(given):
                return self._in_any_order(gold.parts, given.parts)
            matching = self._in_any_order if given.kind == "record" and not self.options.ordered else self._in_order
            return "or" not in (gold.name, given.name) and matching(gold.parts, given.parts)
        if kinds == {"list", "tuple"} and not _holds_sequences(gold if gold.kind == "list" else given):
            bare, bracketed = (gold, given) if gold.kind == "list" else (given, gold)
            return bare.name == "," and not self._may_be_interval(bracketed) and self._in_order(gold.parts, given.parts)
        expected, found = (node.parts if node.kind in _COLLECTIONS else (node,) for node in (gold, given))
        if "set" in kinds and any(map(is_region, (*expected, *found))) and kinds != {"set"}:
            return False  # A set that holds an interval is not that interval.
        if len(expected) == 1 and found:  # Several forms of one value are one answer.
            return all(self.same(expected[0], item) for item in found)
        if gold.kind == "set":
            expected, found = tuple(dict.fromkeys(expected)), tuple(dict.fromkeys(found))
        if gold.kind == "list" and gold.name != "or" and (self.options.ordered or _answers_in_turn(gold)):
            return self._in_order(expected, found)
        return self._in_any_order(expected, found)

    def _may_be_interval(self, node: Node) -> bool:
        ends = node.parts
        return len(ends) == 2 and not (ends[0].kind == ends[1].kind == "number" and ends[0].number >= ends[1].number)

    def _same_sequence(self, gold: Node, given: Node) -> bool:
        if gold.kind == given.kind == "record":
            expected, found = ({label_key(item.parts[0]): item for item in node.parts} for node in (gold, given))
            return expected.keys() == found.keys() and all(self.same(expected[key], found[key]) for key in expected)
        if gold.kind == given.kind == "matrix":
            return self._in_order(gold.parts, given.parts)
        brackets = {gold.name, given.name}
        is_closed_pair = (
            "[]" in brackets
            and self._may_be_interval(gold)
            and "row" not in brackets
            and "matrix" not in (gold.kind, given.kind)
        )
        if len(brackets) == 2 and (brackets & {"(]", "[)"} or is_closed_pair):
            return False
        return self._in_order(_entries(gold), _entries(given))

    def _same_named(self, gold: Node, given: Node) -> bool:
        if gold.kind != given.kind:
            named, other = (gold, given) if gold.kind == "named" else (given, gold)
            if other.kind == "relation" and self._same_equation(gold, given):
                return True
            if other.kind == "relation" and is_region(other) and named.parts[0].kind != "words":
                return False  # Left to the regions, which compare the variables too.
            return self.same(gold.parts[1], given) if named is gold else self.same(gold, given.parts[1])
        (label, value), (other_label, other_value) = gold.parts, given.parts
        old, new = parameters(other_label), parameters(label)
        if old and new:
            alike = len(old) == len(new) and _marks(label) == _marks(other_label)
            return alike and self.same(value, renamed(other_value, swapping(old, new)))
        loosely = old or new or (label.kind == "words") != (other_label.kind == "words")
        if loosely or _is_same_label(label, other_label):
            return self.same(value, other_value)
        return self._same_equation(gold, given)

    def _same_relation(self, gold: Node, given: Node) -> bool:
        if gold.kind == given.kind and self._same_equation(gold, given):
            return True
        names = [node.parts[0] for node in (gold, given) if node.kind == "relation" and names_a_value(node.parts[0])]
        if len(names) == 2 and variables(names[0]) == variables(names[1]) and not self.same(*names):
            return False  # m + n = 5 is not m - n = 5.
        expected, found = self.forms(gold, is_gold=True), self.forms(given, is_gold=False)
        return any(self.same(one, other) for one in expected for other in found)

    def forms(self, node: Node, is_gold: bool) -> list[Node]:
        """The ways in which a true chain such as 1/3 = 2/6 ≈ 0.33 writes its one value."""
        if node.kind != "relation":
            return [node]
        if is_region(node):
            return []
        first, *others = node.parts
        if names_a_value(first) and not variables(*others) and others[0] != number(0):
            rest = Node("relation", tuple(others), node.name.partition(" ")[2])
            return self.forms(rest, is_gold) if len(others) > 1 else others
        forms, roundings = [first], []
        for sign, side in zip(node.name.split(), others, strict=True):
            exact, written = without_unit(first), as_decimal(without_unit(side))
            is_rounded = written.step or (written.kind == "number" and written.number.denominator == 1 and sign != "=")
            if self._restates(first, side):
                forms.append(side)
            elif not (is_rounded and self.expressions.rounds_to(exact, written, or_cut=True)):
                return []
            elif is_gold or self._may_stand_for(exact, written):
                roundings.append(side)
        return forms + roundings[-1:]

    def _may_stand_for(self, exact: Node, decimal: Node) -> bool:
        """A coarse rounding would be a second guess."""
        is_fine = self.options.rounding is not None and 0 < decimal.step <= Fraction(1, 100)
        return is_fine and self.expressions.rounds_to(exact, decimal)

    def _restates(self, one: Node, other: Node) -> bool:
        """Strictly, or 50 = 50% = 0.5 would be two guesses."""
        if one.kind == other.kind == "quantity":
            return self.same(one, other)
        one, other = without_unit(one), without_unit(other)
        try:
            return self.expressions.same(one, other) if {one.kind, other.kind} <= EXPRESSIONS else self.same(one, other)
        except TooLarge:
            return False

    def _same_equation(self, gold: Node, given: Node) -> bool:
        """Equations and inequalities are the same if moving terms and scaling turns one into the other."""
        signs = [node.name.split() or ["="] for node in (gold, given)]
        sides = (*gold.parts, *given.parts)
        if len(gold.parts) > 2 or "\\in" in signs[0]:
            mirrored = [MIRRORED.get(sign) for sign in reversed(signs[1])]
            return (signs[0] == signs[1] and self._in_order(gold.parts, given.parts)) or (
                signs[0] == mirrored and self._in_order(gold.parts, given.parts[::-1])
            )
        if len(sides) != 4 or any(side.kind not in EXPRESSIONS for side in sides) or not variables(gold):
            return False
        if _is_solved(gold) and not _is_solved(given):
            return False  # 2x = 6 may be the question itself.
        (sign,), (other_sign,) = signs
        if sign not in MIRRORED or other_sign not in (sign, MIRRORED[sign]):
            return False
        direction = self.expressions.proportion(_difference(gold), _difference(given))
        return direction != 0 and other_sign == (sign if direction > 0 else MIRRORED[sign])


def _difference(equation: Node) -> Node:
    return Node("sum", (equation.parts[0], negated(equation.parts[1])))


def _is_solved(equation: Node) -> bool:
    return any(one.kind == "variable" and not variables(other) for one, other in (equation.parts, equation.parts[::-1]))


def _marks(function: Node) -> tuple[int, bool]:
    """f may stand for g, but not for a derivative or an inverse."""
    return function.name.count("'"), function.name.endswith("inverse")


def _is_same_label(one: Node, other: Node) -> bool:
    return label_key(one) in (label_key(other), _stem(other)) or _stem(one) == label_key(other)


def _stem(label: Node) -> str:
    """x_1 is one value of x."""
    key = label_key(label)
    return key.rstrip("0123456789").removesuffix("_") if label.kind == "variable" else key


def _is_indexed(node: Node) -> bool:
    return node.kind == "record" and len({_stem(item.parts[0]) for item in node.parts}) == 1


def _answers_in_turn(node: Node) -> bool:
    """Verdicts, or words that repeat, answer one question each. They are no set of solutions."""
    words = [part.name for part in node.parts if part.kind == "words"]
    if {part.name for part in node.parts} == {"T", "F"}:
        return True
    return not known.VERDICTS.keys().isdisjoint(words) or len(set(words)) < len(words) == len(node.parts)


def _holds_sequences(node: Node) -> bool:
    return any(part.kind in _SEQUENCES for part in walk(node))


def _spread(named: Node) -> Node:
    label, values = named.parts
    return values._replace(parts=tuple(Node("named", (label, value)) for value in values.parts))


def _entries(node: Node) -> Sequence[Node]:
    """A single row or column is a vector, and x, y, z and a, b, c go in that order."""
    if node.kind == "record" and any(
        {item.parts[0].name for item in node.parts} <= set(run) for run in ("xyz", "abcd")
    ):
        return sorted(node.parts, key=lambda item: item.parts[0].name)
    if node.kind == "matrix" and len(node.parts) == 1:
        return node.parts[0].parts
    if node.kind == "matrix" and all(len(row.parts) == 1 for row in node.parts):
        return [row.parts[0] for row in node.parts]
    return node.parts
