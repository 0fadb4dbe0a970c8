"""Draw problems until one resists a family of cheap rules."""

from collections.abc import Callable, Sequence
from typing import Any, cast

from rlvr_generators.knobs import knob
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.task import Draft
from rlvr_verifiers.general.base import TextVerifier
from rlvr_verifiers.verdict import Wrong


def candidates_knob() -> Any:
    """The knob whose value a task passes to `screened`."""
    return knob("problems drawn, at most, in search of one that no cheap rule solves", low=1, high=500, default=1)


def screened(
    draw: Callable[[Rng], Draft],
    rules: Sequence[Strategy],
    candidates: int,
    rng: Rng,
    vary: Callable[[Any, Rng], Draft] | None = None,
) -> Draft:
    """The first of some drafts that none of the rules wins, or else the one that resists the most of them in a row.

    List the rules that matter most first. A randomised rule may be listed several times. Where hard drafts are rare,
    pass `vary`, which makes the next candidate by a small change to the facts of the best one so far.
    """
    best = draft = draw(rng)
    if candidates == 1:
        return draft
    most_resisted = 0
    for _ in range(candidates):
        resisted = next((place for place, rule in enumerate(rules) if _wins(rule, draft, rng)), None)
        if resisted is None:
            return draft
        if resisted >= most_resisted:
            best, most_resisted = draft, resisted
        draft = vary(best.facts, rng) if vary else draw(rng)
    return best


def _wins(rule: Strategy, draft: Draft, rng: Rng) -> bool:
    answer = rule.play(draft.facts, rng)
    try:
        return isinstance(answer, str) and bool(cast(TextVerifier, draft.verifier).check(answer))
    except Wrong:
        return False
