"""Judge the way in which an answer writes a gold that is a plain number."""

import re

from rlvr_verifiers.math.nodes import Node, Rational, unsigned, variables, walk
from rlvr_verifiers.math.question.text import Question

_COMPUTING = re.compile(r"\b(?:comput|evaluat|calculat|simplif|work out|value of)|计算|求值")
_CLOSED_FORMS = {
    "power": re.compile(r"\b(?:squared?|cubed?|power|raised)\b"),
    "factorial": re.compile(r"\bfactorial"),
    "binom": re.compile(r"[0-9]\$? choose|\bbinomial coefficient of"),
}


def leaves_arithmetic(question: Question, given: Node) -> bool:
    """Whether the answer hands the question's sum back to us, as 17 + 25 does for "add 17 and 25".

    A closed form such as 2^{10} or 5! is how people give a count, unless the question spells it out.
    """
    operands = _operands(given)
    kinds = {part.name for part in walk(given) if part.kind == "function" and part.name != "inverse"}
    is_power_of_integers = all(part.parts[1].number.denominator == 1 for part in walk(given) if part.name == "power")
    if kinds and kinds <= _CLOSED_FORMS.keys() and is_power_of_integers and not variables(given):
        is_spelled_out = any(_CLOSED_FORMS[kind].search(question.request) for kind in kinds)
        is_substituted = any(
            part.name in kinds and variables(part) for each in question.formulas for part in walk(each)
        )
        if not (is_spelled_out or (is_substituted and given.kind == "sum")):
            return False
        return sum(operand in question.numbers for operand in operands) >= min(2, len(set(operands) - {2, 3}))
    if _COMPUTING.search(question.lower):
        return True
    return sum(operand in question.numbers for operand in operands) >= min(2, len(operands))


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
