"""Compare sets of real numbers, whether written as intervals, inequalities or set-builder forms."""

from collections.abc import Callable
from functools import cmp_to_key, partial, reduce
from itertools import pairwise
from operator import and_, or_

from rlvr_verifiers.math.arithmetic import TooLarge, Undefined
from rlvr_verifiers.math.evaluation import Evaluator, Point
from rlvr_verifiers.math.expressions import points_for
from rlvr_verifiers.math.nodes import EXPRESSIONS, Node, number, variables

Region = Callable[["_Line"], int]
"""Gives one bit for each end and each gap between ends, set if it belongs to the region."""

MIRRORED = {"<": ">", ">": "<", "\\le": "\\ge", "\\ge": "\\le", "=": "=", "\\ne": "\\ne"}


class _NotARegion(Exception):
    pass


def is_region(node: Node) -> bool:
    """Whether it can only be meant as one. A pair in brackets may also be a point."""
    if node.kind in ("list", "record", "named"):
        return any(map(is_region, node.parts))
    if node.kind == "relation":
        return bool(set(node.name.split()) - {"=", "\\approx"})
    if node.kind == "tuple":
        return node.name in ("(]", "[)") or any(part.kind == "infinity" for part in node.parts)
    return node.kind in ("combination", "builder", "domain")


def same_region(arithmetic: Evaluator, gold: Node, given: Node) -> bool:
    first, second = _Reader(), _Reader()
    try:
        regions = first.read(gold), second.read(given)
    except _NotARegion:
        return False
    if first.subject and second.subject and first.subject != second.subject:
        return False
    ends = list(dict.fromkeys(first.ends + second.ends))
    if {first.subject, second.subject} & set(variables(*ends)):
        return False

    def agree(point: Point) -> bool:
        line = _Line(arithmetic, ends, point)
        return regions[0](line) == regions[1](line)

    compared = False
    for point in points_for(ends):
        try:
            if not arithmetic.settle(partial(agree, point)):
                return False
            compared = True
        except (Undefined, TooLarge):
            continue
    return compared


class _Line:
    """The real line, cut at the ends of both regions."""

    def __init__(self, arithmetic: Evaluator, ends: list[Node], point: Point) -> None:
        values = {end: arithmetic.real(arithmetic.value(end, point)) for end in ends}
        by_value = cmp_to_key(arithmetic.order)
        ordered = sorted(ends, key=lambda end: by_value(values[end]))
        self.places = dict.fromkeys(ordered[:1], 1)
        for lower, higher in pairwise(ordered):
            self.places[higher] = self.places[lower] + 2 * arithmetic.order(values[higher], values[lower])
        self.everything = (1 << max(self.places.values(), default=-1) + 2) - 1

    def side(self, sign: str, end: Node) -> int:
        """Where x stands in the relation `sign` to the end."""
        if end.kind == "infinity":
            below, at = self.everything if end.number > 0 else 0, 0
        else:
            below, at = (1 << self.places[end]) - 1, 1 << self.places[end]
        above = self.everything & ~(below | at)
        return {"<": below, "\\le": below | at, "=": at, "\\ne": below | above, "\\ge": above | at, ">": above}[sign]


class _Reader:
    def __init__(self) -> None:
        self.ends: list[Node] = []
        self.subject = ""

    def read(self, node: Node) -> Region:
        kind, parts = node.kind, node.parts
        if kind == "tuple" and len(parts) == 2 and node.name in ("()", "(]", "[)", "[]"):
            signs = ">" if node.name[0] == "(" else "\\ge", "<" if node.name[1] == ")" else "\\le"
            return _between(self._side(signs[0], parts[0]), self._side(signs[1], parts[1]))
        if kind == "set":
            return _joined(or_, [self._side("=", part) for part in parts]) if parts else lambda _: 0
        if kind == "domain" and node.name in ("R", "R+"):
            return self._side(">", number(0)) if node.name == "R+" else lambda line: line.everything
        if kind == "named":
            if parts[0].kind != "words":
                self._about(parts[0])
            return self.read(parts[1])
        if kind == "relation":
            return self._condition(node)
        if kind == "combination":
            return self._combination(node)
        if kind == "builder":
            return self._builder(*parts)
        if kind == "list":
            return self._list(node)
        return self._side("=", node)

    def _side(self, sign: str, end: Node) -> Region:
        if sign not in MIRRORED or (end.kind not in EXPRESSIONS and (end.kind != "infinity" or sign == "=")):
            raise _NotARegion
        self.ends += [end] * (end.kind != "infinity")
        return lambda line: line.side(sign, end)

    def _about(self, subject: Node) -> None:
        if subject.kind not in ("variable", "call") or self.subject not in ("", subject.name):
            raise _NotARegion
        self.subject = subject.name

    def _condition(self, relation: Node) -> Region:
        """Only a solved one: 2x < 6 may be the question itself."""
        signs, sides = relation.name.split(), relation.parts
        if relation.kind != "relation":
            raise _NotARegion
        if len(sides) == 3:
            self._about(sides[1])
            return _between(self._side(MIRRORED.get(signs[0], ""), sides[0]), self._side(signs[1], sides[2]))
        if len(sides) != 2:
            raise _NotARegion
        if signs[0] in ("\\in", "\\notin"):
            self._about(sides[0])
            region = self.read(sides[1])
            return region if signs[0] == "\\in" else lambda line: line.everything & ~region(line)
        if sides[0].kind in ("variable", "call") and variables(sides[0]):
            self._about(sides[0])
            return self._side(signs[0], sides[1])
        self._about(sides[1])
        return self._side(MIRRORED.get(signs[0], ""), sides[0])

    def _combination(self, node: Node) -> Region:
        first, *others = map(self.read, node.parts)

        def region(line: _Line) -> int:
            bits = first(line)
            for sign, other in zip(node.name.split(), others, strict=True):
                more = other(line)
                bits = bits | more if sign == "\\cup" else bits & more if sign == "\\cap" else bits & ~more
            return bits

        return region

    def _builder(self, head: Node, condition: Node) -> Region:
        outer, self.subject = self.subject, ""  # Its variable is its own.
        if head.kind == "variable":
            self._about(head)
            region = self.read(condition)
        else:
            region = _joined(and_, [self._condition(head), self.read(condition)])
        self.subject = outer
        return region

    def _list(self, node: Node) -> Region:
        parts = list(node.parts)
        for index in range(1, len(parts)):  # x ≠ 1, 2 leaves out both.
            if parts[index - 1].name == "\\ne" and parts[index].kind in EXPRESSIONS:
                parts[index] = Node("relation", (parts[index - 1].parts[0], parts[index]), "\\ne")
        regions = [self.read(part) for part in parts]
        union, overlap = _joined(or_, regions), _joined(and_, regions)
        if node.name == "or" or not any(part.kind == "relation" for part in parts):
            return union
        # A comma between conditions means "and" if they can all hold.
        return overlap if node.name == "and" else lambda line: overlap(line) or union(line)


def _joined(operation: Callable[[int, int], int], regions: list[Region]) -> Region:
    return lambda line: reduce(operation, (region(line) for region in regions))


def _between(lower: Region, upper: Region) -> Region:
    def region(line: _Line) -> int:
        if not (bits := lower(line) & upper(line)):
            raise Undefined  # (5, 3) is a point or a slip, not a way to write the empty set.
        return bits

    return region
