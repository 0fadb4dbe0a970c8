"""Decrypting with a step left out, or with a secret guessed."""

from collections.abc import Callable, Collection, Sequence
from functools import partial
from itertools import product
from typing import NamedTuple

from rlvr_generators.language.cipher_steps import SUBSTITUTIONS, TRANSPOSITIONS, Step, added, blocks_reversed, restored
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy


class Encrypted(NamedTuple):
    steps: Sequence[Step]
    result: str


class Sampled(NamedTuple):
    """A sample, the secret text, and the settings that the prompt allows."""

    plain: str
    sample: str
    secret: str
    blocks: Sequence[int]
    factors: Sequence[int]
    periods: Sequence[int]


def known_key_strategies() -> list[Strategy]:
    readings: dict[str, Callable[[Sequence[Step]], Sequence[Step]]] = {
        "the substitutions": lambda steps: [step for step in steps if step.kind not in SUBSTITUTIONS],
        "the transpositions": lambda steps: [step for step in steps if step.kind not in TRANSPOSITIONS],
        "the first step": lambda steps: steps[1:],
        "the last step": lambda steps: steps[:-1],
        "the order of the steps": lambda steps: steps[::-1],
        "the factors": lambda steps: [step._replace(factor=1) for step in steps],
        "the numbers added": lambda steps: [
            step._replace(number=0) if step.kind in SUBSTITUTIONS else step for step in steps
        ],
        "the sizes, and take 3": lambda steps: [
            step._replace(number=3) if step.kind in TRANSPOSITIONS else step for step in steps
        ],
        "all but a keyword's first letter": lambda steps: [step._replace(word=step.word[:1]) for step in steps],
    }
    return [
        *(Strategy(f"ignore {name}", "omission", partial(_undo, read)) for name, read in readings.items()),
        Strategy("undo all the transpositions last", "greedy", partial(_undo, partial(_put_last, SUBSTITUTIONS))),
        Strategy("undo all the transpositions first", "greedy", partial(_undo, partial(_put_last, TRANSPOSITIONS))),
        Strategy("repeat each transposition to undo it", "greedy", _repeat_transpositions),
        Strategy("multiply again to undo a factor", "greedy", partial(_undo, _with_inverse_factors)),
    ]


def _put_last(kinds: Collection[str], steps: Sequence[Step]) -> list[Step]:
    return sorted(steps, key=lambda step: step.kind in kinds)


def _with_inverse_factors(steps: Sequence[Step]) -> list[Step]:
    return [step._replace(factor=pow(step.factor, -1, 26)) for step in steps]


def _undo(read: Callable[[Sequence[Step]], Sequence[Step]], facts: Encrypted, _: Rng) -> str:
    text = facts.result
    for step in reversed(read(facts.steps)):
        text = step.undone(text)
    return text


def _repeat_transpositions(facts: Encrypted, _: Rng) -> str:
    text = facts.result
    for step in reversed(facts.steps):
        text = step.done(text) if step.kind in TRANSPOSITIONS else step.undone(text)
    return text


def known_text_strategies(has_blocks: bool, multiplies: bool) -> list[Strategy]:
    strategies = [
        Strategy("take the key as one number", "omission", lambda facts, _: _best_fit_with(facts, 1)),
        Strategy("use the sample's differences as the key", "omission", _running_key),
        Strategy("take the longest key and blocks", "greedy", partial(_take_extremes, -1)),
        Strategy("take the shortest key and blocks", "greedy", partial(_take_extremes, 1)),
        Strategy("guess the size of the blocks", "greedy", _guess_the_blocks),
        Strategy("take the longest key", "greedy", lambda facts, _: _best_fit_with(facts, facts.periods[-1])),
        Strategy("guess the length of the key", "greedy", _guess_the_period),
        Strategy("look each letter up in the sample", "surface", _look_up),
    ]
    if has_blocks:
        strategies.append(
            Strategy("ignore the blocks", "omission", lambda facts, _: _best_fit(facts._replace(blocks=[1])))
        )
    if multiplies:
        strategies += [
            Strategy("ignore the factor", "omission", lambda facts, _: _best_fit(facts._replace(factors=[1]))),
            Strategy("guess the factor", "greedy", _guess_the_factor),
        ]
    return strategies


def _best_fit(facts: Sampled) -> str:
    fits = []
    for block, factor in product(facts.blocks, facts.factors):
        shifts = added(facts.plain, facts.sample, block, factor)
        for period in facts.periods:
            misses = sum(map(int.__ne__, shifts, shifts[period:]))
            fits.append((misses, block, factor, shifts[:period]))
    _, block, factor, key = min(fits)
    return blocks_reversed(restored(facts.secret, factor, key), block)


def _best_fit_with(facts: Sampled, period: int) -> str:
    return _best_fit(facts._replace(periods=[period]))


def _guess_the_period(facts: Sampled, rng: Rng) -> str:
    return _best_fit_with(facts, rng.choice(facts.periods[len(facts.periods) // 2 :]))


def _guess_the_factor(facts: Sampled, rng: Rng) -> str:
    return _best_fit(facts._replace(factors=[rng.choice(facts.factors[1:])]))


def _running_key(facts: Sampled, _: Rng) -> str:
    return restored(facts.secret, 1, added(facts.plain, facts.sample, 1, 1))


def _take_extremes(index: int, facts: Sampled, _: Rng) -> str:
    block, period = (options[min(index, len(options) - 1)] for options in (facts.blocks, facts.periods))
    return _best_fit(facts._replace(blocks=[block], periods=[period]))


def _guess_the_blocks(facts: Sampled, rng: Rng) -> str:
    return _best_fit(facts._replace(blocks=[rng.choice(facts.blocks[1:] or facts.blocks)]))


def _look_up(facts: Sampled, _: Rng) -> str:
    return facts.secret.translate(str.maketrans(facts.sample, facts.plain))
