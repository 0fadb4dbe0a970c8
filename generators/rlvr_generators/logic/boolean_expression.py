"""Boolean expressions."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.logic.boolean_trees import (
    ARITHMETIC,
    COMPARISONS,
    CONNECTIVES,
    Branch,
    Leaf,
    Reading,
    Tree,
    text_of,
    value_of,
)
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.logic.boolean_expression import misreadings, strategies
from rlvr_generators.task import Draft, Task
from rlvr_generators.wording import listed, numbered, wording_rng
from rlvr_verifiers.general.text import SetOf

_SIDES = {
    (name, value): [pair for pair in product((True, False), repeat=2) if connect(*pair) == value]
    for name, connect in CONNECTIVES.items()
    for value in (True, False)
}
_CONNECTIVES_TO_NEED_EVERY_KIND, _CONNECTIVES_FOR_EVERY_SIGN = 15, 50
_FEW_SIGNS = ("<", ">", "==")
_REDRAWS, _CONNECTIVES_REDRAWN = 600, 10_000


@dataclass(frozen=True)
class BooleanExpression(Task):
    """Name the nested Boolean expressions that are true."""

    revision = 2
    grows_by = "length"
    example = "N, N, ..."
    measure_name = "connectives in all"
    levels = LevelTable(expressions=(3, 4, 6, 6, 6, 7, 7, 8, 8, 9), connectives=(1, 2, 3, 4, 6, 9, 14, 20, 32, 50))

    expressions: int = knob("expressions", low=2, high=20)
    connectives: int = knob("binary connectives in each", low=1, high=200)

    def generate(self, rng: Rng) -> Draft:
        bits = rng.between(1, 2**self.expressions - 1)
        truths = [bool(bits >> place & 1) for place in range(self.expressions)]
        entries = sorted(zip(self._trees(rng, truths), truths, strict=True), key=lambda entry: text_of(entry[0]))
        identity = [tree for tree, _ in entries]
        shown = wording_rng(identity).shuffled(entries)
        true = [number for number, (_, truth) in enumerate(shown, 1) if truth]
        return Draft(
            question=(
                'Which of these expressions are true? At least one is. "xor" is true when exactly one side is, and '
                f'"not" applies only to what comes directly after it.\n\n'
                f"{numbered(text_of(tree)[1:-1] for tree, _ in shown)}\n\n"
                "Answer with the numbers of all the true ones."
            ),
            identity=identity,
            answer=listed(true),
            verifier=SetOf(true),
            measure=self.expressions * self.connectives,
            facts=[tree for tree, _ in shown],
        )

    def strategies(self) -> Sequence[Strategy]:
        return strategies(self._signs)

    def invariant(self, identity: Any) -> object:
        return sorted(map(_key, identity))

    def disguise(self, identity: Any, rng: Rng) -> object:
        def turned(tree: Tree) -> Tree:
            if isinstance(tree, Leaf):
                return tree._replace(text=re.sub(r"(\d+) ([+*]) (\d+)", r"\3 \2 \1", tree.text))
            left, right = rng.shuffled([turned(tree.left), turned(tree.right)])
            return tree._replace(left=left, right=right)

        return rng.shuffled(map(turned, identity))

    @property
    def _signs(self) -> Sequence[str]:
        """A problem in which every kind should matter has only as many signs as its comparisons can make matter."""
        size = self.expressions * self.connectives
        is_small = _CONNECTIVES_TO_NEED_EVERY_KIND <= size < _CONNECTIVES_FOR_EVERY_SIGN
        return _FEW_SIGNS if is_small else list(COMPARISONS)

    def _trees(self, rng: Rng, truths: Sequence[bool]) -> list[Tree]:
        """Expressions are redrawn until each careless reading gets one wrong, so that its opposite is no better."""
        signs, readings = self._signs, self._careless_readings()
        trees = [_tree(rng, signs, self.connectives, truth) for truth in truths]
        wrong = [_misread_by(readings, tree, truth) for tree, truth in zip(trees, truths, strict=True)]
        lucky = _left_out(readings, wrong)
        for _ in range(min(_REDRAWS, _CONNECTIVES_REDRAWN // self.connectives)):
            if not lucky:
                break
            tree = _tree(rng, signs, self.connectives, truth := rng.choice(truths))
            if value_of(tree, rng.choice(lucky)) == truth:
                continue
            misread = _misread_by(readings, tree, truth)
            for place in rng.shuffled(place for place, each in enumerate(truths) if each == truth):
                if len(left := _left_out(readings, [misread, *wrong[:place], *wrong[place + 1 :]])) <= len(lucky):
                    trees[place], wrong[place], lucky = tree, misread, left
                    break
        return trees

    def _careless_readings(self) -> list[Reading]:
        size, depth = self.expressions * self.connectives, self.connectives.bit_length()
        if size < _CONNECTIVES_TO_NEED_EVERY_KIND:
            return []
        depths = [depth - 1] if size < _CONNECTIVES_FOR_EVERY_SIGN else [depth - 1, depth, depth + 1]
        return [*misreadings(self._signs).values(), *(Reading(depth=each) for each in depths)]


def _misread_by(readings: Sequence[Reading], tree: Tree, truth: bool) -> set[int]:
    """The numbers of the readings that get it wrong."""
    return {number for number, reading in enumerate(readings) if value_of(tree, reading) != truth}


def _left_out(readings: Sequence[Reading], wrong: Sequence[set[int]]) -> list[Reading]:
    """The readings that get no expression wrong."""
    numbers = set[int]().union(*wrong)
    return [reading for number, reading in enumerate(readings) if number not in numbers]


def _tree(rng: Rng, signs: Sequence[str], connectives: int, value: bool, negated: bool = False) -> Tree:
    """Its value is `value`, with the negation counted."""
    value = value != negated
    if not connectives:
        return Leaf(_comparison(rng, signs, value) if rng.chance(0.55) else str(value), value, negated)
    name, on_left = rng.choice(list(CONNECTIVES)), rng.below(connectives)
    on_right = connectives - 1 - on_left
    # The sides are drawn again if the longer one would not count, since a short one seldom has much to work out.
    for _ in range(2):
        left, right = rng.choice(_SIDES[name, value])
        if CONNECTIVES[name](left != (on_left >= on_right), right != (on_left < on_right)) != value:
            break
    sides = _tree(rng, signs, on_left, left, rng.chance(0.3)), _tree(rng, signs, on_right, right, rng.chance(0.3))
    return Branch(name, *sides, connectives, negated)


def _comparison(rng: Rng, signs: Sequence[str], value: bool) -> str:
    """The sign is drawn first, so that it says nothing about the value."""
    first, second, symbol = rng.between(2, 19), rng.between(2, 9), rng.choice("+-*")
    left = ARITHMETIC[symbol](first, second)
    sign = rng.choice(signs)
    right = rng.choice([near for near in range(left - 2, left + 3) if COMPARISONS[sign](left, near) == value])
    return f"({first} {symbol} {second} {sign} {right})"


def _key(tree: Tree) -> str:
    if isinstance(tree, Leaf):
        return "-" * tree.negated + "".join(sorted(tree.text))
    return f"{'-' * tree.negated}{tree.connective}({' '.join(sorted([_key(tree.left), _key(tree.right)]))})"
