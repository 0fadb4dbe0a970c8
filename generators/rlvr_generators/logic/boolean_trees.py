"""The expressions of BooleanExpression: their text, and their value when read rightly or carelessly."""

import operator
from typing import NamedTuple

COMPARISONS = {"<": operator.lt, ">": operator.gt, "<=": operator.le, "==": operator.eq, "!=": operator.ne}
_READABLE = COMPARISONS | {">=": operator.ge}
ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul}
CONNECTIVES = {"and": operator.and_, "or": operator.or_, "xor": operator.xor}


class Leaf(NamedTuple):
    """True, False or a comparison."""

    text: str
    value: bool
    negated: bool = False
    size: int = 0


class Branch(NamedTuple):
    connective: str
    left: "Tree"
    right: "Tree"
    size: int
    """Its connectives."""
    negated: bool = False


Tree = Leaf | Branch


class Reading(NamedTuple):
    """A way to evaluate an expression. The defaults are the right way."""

    heeds_not: bool = True
    comparisons_as: bool | None = None
    sign: str = " "
    """Only the comparisons that hold this text are taken as `comparisons_as`."""
    misread: tuple[str, str] = ("", "")
    """A sign of comparison, and the one that it is taken for."""
    constants_as: bool | None = None
    mistaken: tuple[str, str] = ("", "")
    """A connective, and the one that it is taken for."""
    only: str = ""
    """The one side that is read: "left", "right", "longer" or "shorter"."""
    skipped: int = -1
    """Beside "and" and "or", it skips the shorter side if that has at most so many connectives."""
    depth: int = -1
    """How many brackets deep it looks. Beyond that, it takes what a connective makes likely."""


def text_of(tree: Tree) -> str:
    if isinstance(tree, Leaf):
        return "not " * tree.negated + tree.text
    return f"{'not ' * tree.negated}({text_of(tree.left)} {tree.connective} {text_of(tree.right)})"


def _shorter(tree: Branch) -> Tree:
    return tree.left if tree.left.size < tree.right.size else tree.right


def _leaf_value(leaf: Leaf, reading: Reading) -> bool:
    if leaf.text[0] != "(":
        return leaf.value if reading.constants_as is None else reading.constants_as
    if reading.comparisons_as is not None and reading.sign in leaf.text:
        return reading.comparisons_as
    if reading.misread[0] and f" {reading.misread[0]} " in leaf.text:
        first, symbol, second, _, right = leaf.text[1:-1].split()
        return bool(_READABLE[reading.misread[1]](ARITHMETIC[symbol](int(first), int(second)), int(right)))
    return leaf.value


def value_of(tree: Tree, reading: Reading, depth: int = 0) -> bool:
    if isinstance(tree, Leaf):
        value = _leaf_value(tree, reading)
    elif depth == reading.depth:
        value = tree.connective != "and"
    elif reading.only:
        left_is_longer = tree.left.size >= tree.right.size
        is_left = {"left": True, "right": False, "longer": left_is_longer, "shorter": not left_is_longer}[reading.only]
        value = value_of(tree.left if is_left else tree.right, reading, depth + 1)
    elif tree.connective != "xor" and tree.left.size != tree.right.size and _shorter(tree).size <= reading.skipped:
        value = value_of(tree.right if _shorter(tree) is tree.left else tree.left, reading, depth + 1)
    else:
        connective = reading.mistaken[1] if tree.connective == reading.mistaken[0] else tree.connective
        value = CONNECTIVES[connective](
            value_of(tree.left, reading, depth + 1), value_of(tree.right, reading, depth + 1)
        )
    return value != (tree.negated and reading.heeds_not)
