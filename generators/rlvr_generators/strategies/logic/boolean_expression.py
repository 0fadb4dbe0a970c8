"""Cheap strategies for BooleanExpression."""

from collections.abc import Sequence
from itertools import permutations

from rlvr_generators.logic.boolean_trees import ARITHMETIC, CONNECTIVES, Reading, Tree, text_of, value_of
from rlvr_generators.strategies.base import Family, Strategy
from rlvr_generators.wording import listed

_NEAR_SIGNS = (("<", "<="), ("<=", "<"), (">", ">="), ("<", "!="), (">", "!="), ("==", "<="), ("==", ">="))


def misreadings(signs: Sequence[str]) -> dict[str, Reading]:
    """For expressions whose comparisons use these signs."""
    return {
        'ignore "not"': Reading(heeds_not=False),
        **{f"take every comparison as {value}": Reading(comparisons_as=value) for value in (True, False)},
        **{f"take every constant as {value}": Reading(constants_as=value) for value in (True, False)},
        **{f'read "{one}" as "{other}"': Reading(mistaken=(one, other)) for one, other in permutations(CONNECTIVES, 2)},
        **{f"read only the {side} side": Reading(only=side) for side in ("left", "right", "longer", "shorter")},
        **{
            f'take every comparison with "{sign}" as {value}': Reading(comparisons_as=value, sign=f" {sign} ")
            for sign in (*ARITHMETIC, *signs)
            for value in (True, False)
        },
        **{f'read "{one}" as "{near}"': Reading(misread=(one, near)) for one, near in _NEAR_SIGNS if one in signs},
        'skip a lone value beside "and" or "or"': Reading(skipped=0),
        'skip the shorter side of "and" and "or"': Reading(skipped=200),
    }


def _reading(name: str, family: Family, reading: Reading) -> Strategy:
    return Strategy(
        name, family, lambda trees, _: listed(n for n, tree in enumerate(trees, 1) if value_of(tree, reading)) or None
    )


def _by_majority(trees: Sequence[Tree], _: object) -> str | None:
    texts = enumerate(map(text_of, trees), 1)
    return listed(number for number, text in texts if text.count("True") >= text.count("False")) or None


def strategies(signs: Sequence[str]) -> list[Strategy]:
    return [
        *(_reading(name, "omission", reading) for name, reading in misreadings(signs).items()),
        *(_reading(f"look {depth} brackets deep", "surface", Reading(depth=depth)) for depth in range(6)),
        Strategy("count True against False", "surface", _by_majority),
    ]
