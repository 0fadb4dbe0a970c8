"""Draw problems until one resists a family of cheap rules."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar, cast

from rlvr_generators.knobs import knob
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.task import Draft
from rlvr_verifiers.general.base import TextVerifier
from rlvr_verifiers.verdict import Wrong

Candidate = TypeVar("Candidate")


def candidates_knob() -> Any:
    """The knob whose value a task passes to `screened` or `hardest`."""
    return knob("problems drawn, at most, in search of one that no cheap rule solves", low=1, high=500, default=1)


def screened(
    draw: Callable[[Rng], Draft],
    rules: Sequence[Strategy],
    candidates: int,
    rng: Rng,
    vary: Callable[[Draft, Rng], Draft] | None = None,
) -> Draft:
    """The `hardest` of some drafts, whose own verifiers judge the rules' answers."""
    return hardest(_wins, draw, rules, candidates, rng, vary)


def hardest(
    wins: Callable[[Strategy, Candidate, Rng], bool],
    draw: Callable[[Rng], Candidate],
    rules: Sequence[Strategy],
    candidates: int,
    rng: Rng,
    vary: Callable[[Candidate, Rng], Candidate] | None = None,
) -> Candidate:
    """The first candidate that none of the rules wins, or else the one that resists the most of them in a row.

    List the rules that matter most first. A randomised rule may be listed several times. Where hard problems are rare,
    pass `vary`, which makes the next candidate by a small change to the best one so far.
    """
    best = candidate = draw(rng)
    if candidates == 1:
        return candidate
    most_resisted = 0
    for _ in range(candidates):
        resisted = next((place for place, rule in enumerate(rules) if wins(rule, candidate, rng)), None)
        if resisted is None:
            return candidate
        if resisted >= most_resisted:
            best, most_resisted = candidate, resisted
        candidate = vary(best, rng) if vary else draw(rng)
    return best


def _wins(rule: Strategy, draft: Draft, rng: Rng) -> bool:
    answer = rule.play(draft.facts, rng)
    try:
        return isinstance(answer, str) and bool(cast(TextVerifier, draft.verifier).check(answer))
    except Wrong:
        return False
