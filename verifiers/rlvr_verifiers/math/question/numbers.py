"""Tell whether an answer leaves the arithmetic on its question's numbers undone."""

import re

from rlvr_verifiers.math.nodes import Node, Rational, is_plain, unsigned, variables, walk
from rlvr_verifiers.math.question.text import Question

_LARGE = 10_000
"""People do write a larger value as 1011 · 2023, so one of the question's numbers in it proves nothing."""
_COMPUTING = re.compile(r"\b(?:comput|evaluat|calculat|simplif|work out|value of|convert)|计算|求值")
_CLOSED_FORMS = {
    "power": re.compile(r"\b(?:squared?|cubed?|power|raised)\b"),
    "factorial": re.compile(r"\bfactorial"),
    "binom": re.compile(r"[0-9]\$? choose|\bbinomial coefficient of"),
}


def leaves_arithmetic(question: Question, gold: Node, given: Node) -> bool:
    """Whether the answer hands the question's sum back to us, as 17 + 25 does for "add 17 and 25".

    A closed form such as 2^{10} or 5! is how people give a count, unless the question spells it out.
    """
    if not _is_closed_form(question, given):
        needed = 1 if unsigned(gold) < _LARGE else 2
        return _COMPUTING.search(question.lower) is not None or _is_made_of(question, given, needed)
    kinds = {part.name for part in walk(given)} & _CLOSED_FORMS.keys()
    if any(_CLOSED_FORMS[kind].search(question.request) for kind in kinds):
        return any(operand in question.numbers for operand in _operands(given))
    if given.kind != "sum" or not any(operand in question.numbers for operand in _operands(given)):
        return False
    # As 99^2 + 1 is for f(99), given f(x) = x^2 + 1.
    return any(part.name in kinds and variables(part) for formula in question.formulas for part in walk(formula))


def leaves_a_sum_inside(question: Question, gold: Node, given: Node) -> bool:
    """Whether it only puts the question's numbers into a formula, as in the root of (3 - 1)^2 + (5 - 2)^2."""
    sums = [part for part in _sums_of_numbers(given) if not _is_closed_form(question, part)]
    return any(_is_made_of(question, part, 2) for part in sums) and not _sums_of_numbers(gold)


def _sums_of_numbers(node: Node) -> list[Node]:
    return [part for part in walk(node) if part.kind == "sum" and all(map(_is_rational_step, walk(part)))]


def _is_rational_step(node: Node) -> bool:
    if node.name == "power":
        return node.parts[1].kind == "number" and node.parts[1].number.denominator == 1
    return node.kind in ("number", "sum", "product") or node.name == "inverse"


def _is_made_of(question: Question, given: Node, needed: int) -> bool:
    operands = _operands(given)
    return sum(operand in question.numbers for operand in operands) >= min(needed, len(operands))


def _is_closed_form(question: Question, given: Node) -> bool:
    """Powers, factorials and binomials of integers, with at most one more of the question's numbers around them."""
    waiting, operations, others = [given], 0, 0
    while waiting:
        node = waiting.pop()
        if node.name in _CLOSED_FORMS:
            is_idle = node.name != "binom" and any(part.number in (0, 1) for part in node.parts)
            if is_idle or not all(map(is_plain, node.parts)) or node.parts[-1].number.denominator > 1:
                return False
            operations += 1
        elif node.kind in ("sum", "product") or node.name == "inverse":
            waiting += node.parts
        elif is_plain(node):
            others += unsigned(node) != 1 and unsigned(node) in question.numbers
        else:
            return False
    return operations > 0 and others < 2


def _operands(node: Node) -> list[Rational]:
    operands: list[Rational] = []
    exponents = [part.parts[1] for part in walk(node) if part.name == "power" and part.parts[1].number.denominator > 1]
    for part in walk(node):
        if part in exponents:
            continue
        if part.kind == "number" and part.name == "fraction":
            operands += [abs(part.number.numerator) * part.common_factor, part.number.denominator * part.common_factor]
        elif part.kind == "number" and part.number != -1:
            operands.append(unsigned(part))
    return operands
