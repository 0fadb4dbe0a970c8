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
from rlvr_generators.strategies.logic.boolean_expression import (
    MISREADINGS,
    SLIGHT_MISREADINGS,
    SLIGHT_STRATEGIES,
    STRATEGIES,
)
from rlvr_generators.task import Draft, Task
from rlvr_generators.wording import listed, numbered, wording_rng
from rlvr_verifiers.general.text import SetOf

_SIDES = {
    (name, value): [pair for pair in product((True, False), repeat=2) if connect(*pair) == value]
    for name, connect in CONNECTIVES.items()
    for value in (True, False)
}
_CONNECTIVES_TO_NEED_EVERY_KIND, _CONNECTIVES_TO_NEED_EVERY_SIGN = 15, 50
_REDRAWS = 200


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
        is_large = self.expressions * self.connectives >= _CONNECTIVES_TO_NEED_EVERY_SIGN
        return STRATEGIES + SLIGHT_STRATEGIES if is_large else STRATEGIES

    def invariant(self, identity: Any) -> object:
        return sorted(map(_key, identity))

    def disguise(self, identity: Any, rng: Rng) -> object:
        def turned(tree: Tree) -> Tree:
            if isinstance(tree, Leaf):
                return tree._replace(text=re.sub(r"(\d+) ([+*]) (\d+)", r"\3 \2 \1", tree.text))
            left, right = rng.shuffled([turned(tree.left), turned(tree.right)])
            return tree._replace(left=left, right=right)

        return rng.shuffled(map(turned, identity))

    def _trees(self, rng: Rng, truths: Sequence[bool]) -> list[Tree]:
        """Expressions are redrawn until each careless reading gets one wrong, so that its opposite is no better."""
        trees = [_tree(rng, self.connectives, truth) for truth in truths]
        readings = self._careless_readings()
        lucky = _first_to_get_all_right(readings, trees, truths)
        for _ in range(_REDRAWS):
            if lucky is None:
                break
            place = rng.below(len(trees))
            tree = _tree(rng, self.connectives, truths[place])
            if value_of(tree, lucky) != truths[place]:
                trees[place] = tree
                lucky = _first_to_get_all_right(readings, trees, truths)
        return trees

    def _careless_readings(self) -> list[Reading]:
        size, depth = self.expressions * self.connectives, self.connectives.bit_length()
        if size < _CONNECTIVES_TO_NEED_EVERY_KIND:
            return []
        readings = [*MISREADINGS.values(), Reading(depth=depth - 1)]
        if size >= _CONNECTIVES_TO_NEED_EVERY_SIGN:
            readings += [*SLIGHT_MISREADINGS.values(), Reading(depth=depth), Reading(depth=depth + 1)]
        return readings


def _first_to_get_all_right(
    readings: Sequence[Reading], trees: Sequence[Tree], truths: Sequence[bool]
) -> Reading | None:
    pairs = list(zip(trees, truths, strict=True))
    return next((each for each in readings if all(value_of(tree, each) == truth for tree, truth in pairs)), None)


def _tree(rng: Rng, connectives: int, value: bool, negated: bool = False) -> Tree:
    """Its value is `value`, with the negation counted."""
    value = value != negated
    if not connectives:
        return Leaf(_comparison(rng, value) if rng.chance(0.55) else str(value), value, negated)
    name, on_left = rng.choice(list(CONNECTIVES)), rng.below(connectives)
    on_right = connectives - 1 - on_left
    # The sides are drawn again if the longer one would not count, since a short one seldom has much to work out.
    for _ in range(2):
        left, right = rng.choice(_SIDES[name, value])
        if CONNECTIVES[name](left != (on_left >= on_right), right != (on_left < on_right)) != value:
            break
    sides = _tree(rng, on_left, left, rng.chance(0.3)), _tree(rng, on_right, right, rng.chance(0.3))
    return Branch(name, *sides, connectives, negated)


def _comparison(rng: Rng, value: bool) -> str:
    """The sign is drawn first, so that it says nothing about the value."""
    first, second, symbol = rng.between(2, 19), rng.between(2, 9), rng.choice("+-*")
    left = ARITHMETIC[symbol](first, second)
    sign = rng.choice(list(COMPARISONS))
    right = rng.choice([near for near in range(left - 2, left + 3) if COMPARISONS[sign](left, near) == value])
    return f"({first} {symbol} {second} {sign} {right})"


def _key(tree: Tree) -> str:
    if isinstance(tree, Leaf):
        return "-" * tree.negated + "".join(sorted(tree.text))
    return f"{'-' * tree.negated}{tree.connective}({' '.join(sorted([_key(tree.left), _key(tree.right)]))})"
