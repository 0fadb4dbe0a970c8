"""How far two answers agree."""

from collections.abc import Sequence


def shared_start(one: Sequence[str], other: Sequence[str]) -> int:
    """How many items are alike from the start."""
    count = 0
    for mine, theirs in zip(one, other, strict=False):
        if mine != theirs:
            break
        count += 1
    return count
