"""Judge an answer to a question that holds a formula of the gold's value, and so asks to have it rewritten."""

from rlvr_verifiers.math.nodes import Node, variables
from rlvr_verifiers.math.question.distances import unexpanded, unfactored
from rlvr_verifiers.math.question.shapes import Value, atoms, degree, holds
from rlvr_verifiers.math.question.simplicity import is_as_simple


def is_rewritten(given: Value, gold: Value, source: Value) -> bool:
    """Whether the answer has come as far from the question's formula as the gold has, if by another way."""
    if holds(given.built, source.built) and not holds(gold.built, source.built):
        return False
    if not is_as_simple(given.built, gold.built):
        return False
    if gold.built.kind == "relation":
        return layout(given.built) == layout(gold.built) and _is_nearer_the_gold(given.built, gold.built, source.built)
    if degree(gold.built) and degree(source.built):
        if unexpanded(source) and not unexpanded(gold) and source.built.kind != "sum":
            return not unexpanded(given)
        if unfactored(source) > unfactored(gold) and not unexpanded(source):
            return unfactored(given) <= unfactored(gold)
    return _is_nearer_the_gold(given.built, gold.built, source.built)


def layout(equation: Node) -> list[tuple[list[str], bool]]:
    """Which variables each side has, and whether it is a lone letter or zero."""
    return sorted(
        (sorted(variables(side)), side.kind == "variable" or (side.kind == "number" and not side.number))
        for side in equation.parts
    )


def _is_nearer_the_gold(given: Node, gold: Node, source: Node) -> bool:
    ours, target, start = atoms(given), atoms(gold), atoms(source)
    is_halfway = 2 * len(ours) <= len(target) + len(start) and len(ours) <= 2 * len(target) + 1
    if (is_halfway or len(ours) <= len(target) + 1) and len(ours) < len(start):
        return True
    kept, gained = set(ours) & set(start) - set(target), set(ours) & set(target) - set(start)
    if len(kept) > len(gained) or len(ours) > 2 * len(target) + 4:
        return False
    return bool(gained) or len(ours) < len(start) or len(ours) <= len(target)
