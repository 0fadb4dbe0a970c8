"""Expression trees: their value, their text and their canonical form."""

import operator
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

SPLIT_NAMESPACE = "expression"
_OPERATIONS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
_INVERSES = {"+": "-", "-": "-", "*": "/", "/": "/"}
_LATEX = {"+": "+", "-": "-", "*": "\\times", "/": "\\div"}


@dataclass(frozen=True, slots=True)
class Operand:
    value: Fraction | int
    text: str


@dataclass(frozen=True, slots=True)
class Operation:
    value: Fraction | int
    symbol: str
    left: "Expression"
    right: "Expression"


Expression = Operand | Operation


def integer(value: int) -> Operand:
    return Operand(value, str(value))


def combine(left: Expression, symbol: str, right: Expression) -> Operation:
    first = Fraction(left.value) if symbol == "/" else left.value
    return Operation(_OPERATIONS[symbol](first, right.value), symbol, left, right)


def written(node: Expression, latex: bool = False) -> str:
    """With only the brackets that the order of operations needs."""
    if isinstance(node, Operand):
        return node.text
    left, right = written(node.left, latex), written(node.right, latex)
    if node.symbol in "*/" and _is(node.left, "+-"):
        left = f"({left})"
    if (node.symbol != "+" and _is(node.right, "+-")) or (node.symbol == "/" and _is(node.right, "*/")):
        right = f"({right})"
    return f"{left} {_LATEX[node.symbol] if latex else node.symbol} {right}"


def canonical(node: Expression) -> str:
    """The same for every order and grouping of a sum's terms or a product's factors."""
    if isinstance(node, Operand):
        return node.text
    inverse = _INVERSES[node.symbol]
    return f"{inverse}({' '.join(sorted(_terms(node, inverse, inverted=False)))})"


def operations(node: Expression) -> Iterator[Operation]:
    """Innermost first."""
    if isinstance(node, Operation):
        yield from operations(node.left)
        yield from operations(node.right)
        yield node


def operands(node: Expression) -> list[Operand]:
    return [node] if isinstance(node, Operand) else operands(node.left) + operands(node.right)


def worked_steps(node: Expression) -> list[str]:
    def shown(value: Fraction | int) -> str:
        return str(value) if value >= 0 and value.denominator == 1 else f"({value})"

    return [
        f"{shown(step.left.value)} {step.symbol} {shown(step.right.value)} = {step.value}" for step in operations(node)
    ]


def _is(node: Expression, symbols: str) -> bool:
    return isinstance(node, Operation) and node.symbol in symbols


def _terms(node: Expression, inverse: str, inverted: bool) -> Iterator[str]:
    if isinstance(node, Operation) and _INVERSES[node.symbol] == inverse:
        yield from _terms(node.left, inverse, inverted)
        yield from _terms(node.right, inverse, inverted != (node.symbol == inverse))
    else:
        yield "~" * inverted + canonical(node)
