"""The expressions of BooleanExpression: their text, and their value when read rightly or carelessly."""

import operator
from typing import NamedTuple

COMPARISONS = {"<": operator.lt, ">": operator.gt, "<=": operator.le, "==": operator.eq, "!=": operator.ne}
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
    constants_as: bool | None = None
    mistaken: tuple[str, str] = ("", "")
    """A connective, and the one that it is taken for."""
    only: str = ""
    """The one side that is read: "left", "right", "longer" or "shorter"."""
    depth: int = -1
    """How many brackets deep it looks. Beyond that, it takes what a connective makes likely."""


def text_of(tree: Tree) -> str:
    if isinstance(tree, Leaf):
        return "not " * tree.negated + tree.text
    return f"{'not ' * tree.negated}({text_of(tree.left)} {tree.connective} {text_of(tree.right)})"


def value_of(tree: Tree, reading: Reading, depth: int = 0) -> bool:
    if isinstance(tree, Leaf):
        assumed = reading.comparisons_as if tree.text[0] == "(" else reading.constants_as
        value = tree.value if assumed is None else assumed
    elif depth == reading.depth:
        value = tree.connective != "and"
    elif reading.only:
        left_is_longer = tree.left.size >= tree.right.size
        is_left = {"left": True, "right": False, "longer": left_is_longer, "shorter": not left_is_longer}[reading.only]
        value = value_of(tree.left if is_left else tree.right, reading, depth + 1)
    else:
        connective = reading.mistaken[1] if tree.connective == reading.mistaken[0] else tree.connective
        value = CONNECTIVES[connective](
            value_of(tree.left, reading, depth + 1), value_of(tree.right, reading, depth + 1)
        )
    return value != (tree.negated and reading.heeds_not)
