"""Expression trees: their value, their text and their canonical form."""

import operator
import re
from dataclasses import dataclass
from fractions import Fraction

from rlvr_generators.rng import Rng

SPLIT_NAMESPACE = "expression"
_INVERSES = {"+": "-", "-": "-", "*": "/", "/": "/"}
_LATEX = {"+": "+", "-": "-", "*": "\\times", "/": "\\div"}
_NUMERAL = re.compile("[0-9]+")


# Nodes never change, but frozen ones would take three times as long to make.
@dataclass(slots=True)
class Operand:
    value: Fraction | int
    text: str


@dataclass(slots=True)
class Operation:
    value: Fraction | int
    symbol: str
    left: "Expression"
    right: "Expression"


Expression = Operand | Operation


def integer(value: int) -> Operand:
    return Operand(value, str(value))


def quotient(top: Fraction | int, bottom: Fraction | int) -> Fraction | int:
    return Fraction(top, bottom) if top % bottom else top // bottom


OPERATIONS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": quotient}


def combine(left: Expression, symbol: str, right: Expression) -> Operation:
    return Operation(OPERATIONS[symbol](left.value, right.value), symbol, left, right)


def written(node: Expression, latex: bool = False) -> str:
    """With only the brackets that the order of operations needs."""
    if isinstance(node, Operand):
        return node.text
    symbol, left, right = node.symbol, node.left, node.right
    if isinstance(left, Operand):
        first = left.text
    else:
        first = written(left, latex)
        if symbol in "*/" and left.symbol in "+-":
            first = f"({first})"
    if isinstance(right, Operand):
        second = right.text
    else:
        second = written(right, latex)
        if symbol == "/" or (symbol != "+" and right.symbol in "+-"):
            second = f"({second})"
    return f"{first} {_LATEX[symbol] if latex else symbol} {second}"


def canonical(node: Expression) -> str:
    """The same for every order and grouping of a sum's terms or a product's factors."""
    if isinstance(node, Operand):
        return node.text
    inverse, terms = _INVERSES[node.symbol], []
    waiting: list[tuple[Expression, str]] = [(node, "")]
    for part, mark in waiting:
        if isinstance(part, Operand):
            terms.append(mark + part.text)
        elif _INVERSES[part.symbol] == inverse:
            waiting += (part.left, mark), (part.right, mark if part.symbol != inverse else "" if mark else "~")
        else:
            terms.append(mark + canonical(part))
    terms.sort()
    return f"{inverse}({' '.join(terms)})"


def numerals(text: str) -> str:
    """Those of a canonical form, sorted. No reordering changes them, even one that turns a difference round."""
    return " ".join(sorted(_NUMERAL.findall(text)))


def with_terms_shuffled(text: str, rng: Rng) -> str:
    """A canonical form whose innermost sums and products are reordered, so that their signs change places too."""

    def shuffled(found: re.Match[str]) -> str:
        terms = rng.shuffled(found[1].replace("~", "").split())
        inverted = found[1].count("~")
        return f"({' '.join(sorted('~' * (place < inverted) + term for place, term in enumerate(terms)))})"

    return re.sub(r"\(([^()]*)\)", shuffled, text)


def operations(node: Expression) -> list[Operation]:
    """Innermost first."""
    if isinstance(node, Operand):
        return []
    steps = operations(node.left) if isinstance(node.left, Operation) else []
    if isinstance(node.right, Operation):
        steps += operations(node.right)
    steps.append(node)
    return steps


def operands(node: Expression) -> list[Operand]:
    return [node] if isinstance(node, Operand) else operands(node.left) + operands(node.right)


def worked_steps(node: Expression) -> list[str]:
    return list(map(worked_step, operations(node)))


def worked_step(step: Operation) -> str:
    left, right = str(step.left.value), str(step.right.value)
    # Negative numbers and fractions are put in brackets.
    left, right = left if left.isdigit() else f"({left})", right if right.isdigit() else f"({right})"
    return f"{left} {step.symbol} {right} = {step.value}"
