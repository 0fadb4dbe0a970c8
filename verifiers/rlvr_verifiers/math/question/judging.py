"""Refuse an answer that has the gold's value, but copies the question or ignores what it asks for."""

import re
from collections.abc import Iterator
from functools import cached_property

from rlvr_verifiers.math.comparison import Comparison
from rlvr_verifiers.math.nodes import Node, number, variables, walk
from rlvr_verifiers.math.options import Options
from rlvr_verifiers.math.question.distances import logarithms
from rlvr_verifiers.math.question.forms import check_forms
from rlvr_verifiers.math.question.order import fixes_order, in_asked_order
from rlvr_verifiers.math.question.rewriting import is_rewritten, layout
from rlvr_verifiers.math.question.shapes import shape, shaped
from rlvr_verifiers.math.question.simplicity import is_as_simple
from rlvr_verifiers.math.question.sources import Copied, Sources
from rlvr_verifiers.math.question.text import read_question
from rlvr_verifiers.math.question.values import check_value
from rlvr_verifiers.math.regions import is_region
from rlvr_verifiers.verdict import Wrong

_CONTAINERS = ("list", "set", "record", "tuple", "matrix", "combination", "builder")
_INTERVALS = re.compile(r"\binterval notation|\bas an? (?:union of )?interval")
_EQUATION_FORM = re.compile(r"\b(?:the|standard|general|intercept|vertex|slope) form\b|\bsolve\b[^.]{0,300}\bfor\b")


class Judge:
    """Of an answer that is already known to equal its gold."""

    def __init__(self, question: str, options: Options) -> None:
        self.question = read_question(question)
        self.sources = Sources(self.question, options)
        self.options = options

    @cached_property
    def comparison(self) -> Comparison:
        return Comparison(self.options)

    def check(self, gold: Node, given: Node) -> None:
        """Raises `Wrong`."""
        if gold.kind == given.kind == "number":
            check_value(self.sources, gold, given)
            return
        gold, given = _label_first(gold), _label_first(given)
        self._check_order(_unlabelled(gold), _unlabelled(given))
        self._check_label(gold, given)
        self._check_region(gold, given)
        self._check_identity(gold, given)
        if self._is_equation(gold, given):
            self._check_equation(_as_relation(gold), _as_relation(given))
        else:
            self._check_whole(_unlabelled(gold), _unlabelled(given))
            self._check_values(gold, given)

    def _check_order(self, gold: Node, given: Node) -> None:
        if gold.kind != "list" or gold.name == "or" or is_region(gold) or given.kind not in ("list", "set", "record"):
            return
        listed = in_asked_order(self.question, given) if given.kind == "record" else given
        if listed is None or len(listed.parts) != len(gold.parts) or gold.parts[0].kind == "named":
            return
        if fixes_order(self.question, len(gold.parts)) and not all(map(self.comparison.same, gold.parts, listed.parts)):
            raise Wrong("The answer is not in the order that the question asks for.")

    def _check_label(self, gold: Node, given: Node) -> None:
        """With x = 2 given and a asked for, the answer x = 2 is a copy even if a is 2."""
        if given.kind != "named" or gold.kind == "named" or given.parts[0].kind == "words":
            return
        label = given.parts[0]
        if label.kind == "variable" and self.question.asks_for(label.name):
            return
        for stated in self.sources.statements:
            if stated.kind == "named" and stated.parts[0] == label and self.sources.are_equal(gold, stated.parts[1]):
                is_given = stated.parts[1].kind == "number" or shape(stated.parts[1]) == shape(given.parts[1])
                if is_given and not self.sources.are_choices():
                    raise Copied

    def _check_region(self, gold: Node, given: Node) -> None:
        if not is_region(gold) and not is_region(given):
            return
        gold_is_condition, is_condition = (
            any(part.kind in ("relation", "builder") for part in walk(node)) for node in (gold, given)
        )
        if is_condition and not gold_is_condition and _INTERVALS.search(self.question.lower):
            raise Wrong("The question asks for interval notation.")
        if is_condition != gold_is_condition and self.sources.are_converted() and self._is_quoted(_unlabelled(given)):
            raise Copied

    def _check_identity(self, gold: Node, given: Node) -> None:
        """If 2^3 = 8 is to be rewritten with a logarithm, the value of either side is no answer."""
        is_asked = (
            _is_identity(gold) and self.sources.are_converted() and any(map(_is_identity, self.sources.statements))
        )
        if is_asked and not (_is_identity(given) and _operations(given) == _operations(gold)):
            raise Wrong("The question asks for an equation in another form.")

    def _is_equation(self, gold: Node, given: Node) -> bool:
        """As opposed to a labelled value, a solved inequality or a chain such as 2 + 3 = 5."""
        if not {gold.kind, given.kind} <= {"relation", "named"}:
            return False
        if gold.kind == given.kind == "named":
            return gold.parts[0] != given.parts[0] and gold.parts[0].name in variables(given.parts[1])
        pairs = [node for node in (gold, given) if node.kind == "relation" and len(node.parts) == 2]
        return any(not _is_solved(node) and not self.comparison.forms(node, is_gold=False) for node in pairs)

    def _check_equation(self, gold: Node, given: Node) -> None:
        expected, found = shaped(gold), shaped(given)
        if expected.built == found.built:
            return
        if _EQUATION_FORM.search(self.question.lower) and layout(found.built) != layout(expected.built):
            raise Wrong("The equation is not in the form that the question asks for.")
        for formula in map(_as_relation, self.sources.statements):
            if formula.kind == "relation" and (source := shaped(formula)).built != expected.built:
                is_done = source.built != found.built and is_rewritten(found, expected, source)
                if not is_done and self.sources.are_equal(gold, formula) and not self.sources.are_choices():
                    raise Copied
        if layout(found.built) == layout(expected.built):
            check_forms(
                self.question, *(max(node.parts, key=lambda side: len(list(walk(side)))) for node in (gold, given))
            )

    def _check_whole(self, gold: Node, given: Node) -> None:
        """For copies that no single value gives away: a true chain, a named point, or a multiple of a matrix."""
        is_compound = (
            given.kind == "relation"
            or (given.kind, gold.kind) == ("call", "tuple")
            or (given.kind in _CONTAINERS and any(part.name == "scaled" for part in walk(given)))
        )
        if is_compound and not is_region(given) and shape(given) != shape(gold) and self._is_quoted(given):
            raise Copied

    def _is_quoted(self, given: Node) -> bool:
        return shape(given) in (shape(_unlabelled(each)) for each in self.sources.statements)

    def _check_values(self, gold: Node, given: Node) -> None:
        expected, found = list(self._values(gold, is_gold=True)), list(self._values(given, is_gold=False))
        partners = [form for forms in expected for form in forms]
        if len(expected) == 1:  # Several forms of one value are one answer.
            answers = [form for forms in found for form in forms]
            if len(answers) > 1:
                answers = [form for form in answers if any(self.comparison.same(each, form) for each in partners)]
            self._check_any(partners, answers)
            return
        for forms in found:
            if not any(form in partners for form in forms):
                equal = [each for each in partners if self.comparison.same(each, forms[0])]
                self._check_any(
                    equal, forms[:1] + [form for form in forms[1:] if equal and self.comparison.same(equal[0], form)]
                )

    def _values(self, node: Node, is_gold: bool) -> Iterator[list[Node]]:
        """Each single value in it, in all the ways that it is written: a chain such as 1/2 = 0.5 has two."""
        node = _unlabelled(node)
        if node.kind in _CONTAINERS:
            for part in node.parts:
                yield from self._values(part, is_gold)
        elif node.kind == "relation" and is_region(node):
            yield from ([side] for side in node.parts if side.kind != "variable")
        elif node.kind == "relation":
            forms = self.comparison.forms(node, is_gold)
            if is_gold:  # It may restate the question before it answers it.
                forms = [form for form in forms if not self.sources.has_value(form)] or forms
            yield from [forms] if forms else ([side] for side in node.parts if side.kind != "variable")
        elif is_gold or not _is_common_factor(node):
            yield [node]

    def _check_any(self, golds: list[Node], answers: list[Node]) -> None:
        reason = None
        for gold in golds:
            for given in answers:
                try:
                    check_value(self.sources, gold, given)
                except Wrong as refusal:
                    reason = refusal
                else:
                    return
        if reason:
            raise reason


def _is_common_factor(entry: Node) -> bool:
    """A factor in front of a matrix, as in an inverse, is no work left undone."""
    if entry.name != "scaled" or entry.kind != "product" or number(1) in entry.parts[:-1]:
        return False
    return all(is_as_simple(shape(part), number(1)) for part in entry.parts)


def _is_identity(node: Node) -> bool:
    return node.kind == "relation" and node.name == "=" and not variables(node)


def _operations(identity: Node) -> tuple[bool, bool]:
    """Whether it has a logarithm, and whether a side is a power."""
    value = shaped(identity)
    return logarithms(value) > 0, any(side.name == "power" for side in value.built.parts)


def _unlabelled(node: Node) -> Node:
    return _unlabelled(node.parts[1]) if node.kind == "named" else node


def _label_first(node: Node) -> Node:
    """3 = x as x = 3."""
    if (
        node.kind == "relation"
        and node.name == "="
        and node.parts[1].kind == "variable"
        and not variables(node.parts[0])
    ):
        return Node("named", node.parts[::-1])
    return node


def _as_relation(node: Node) -> Node:
    return Node("relation", node.parts, "=") if node.kind == "named" else node


def _is_solved(relation: Node) -> bool:
    sides = (relation.parts, relation.parts[::-1])
    return is_region(relation) and any(one.kind == "variable" and not variables(other) for one, other in sides)
