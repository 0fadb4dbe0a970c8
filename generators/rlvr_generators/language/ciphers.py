"""Decrypt a text, given the method or a sample of it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from math import log2
from typing import Any

from rlvr_generators.knobs import knob
from rlvr_generators.language.cipher_steps import (
    SUBSTITUTIONS,
    TRANSPOSITIONS,
    UNITS,
    Step,
    added,
    blocks_reversed,
    restored,
    substituted,
)
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.language import ciphers as cheap
from rlvr_generators.task import Draft, Task
from rlvr_generators.vocabulary import WORDS
from rlvr_generators.wording import listed, numbered
from rlvr_verifiers.general.characters import Characters

_NUMBERING = "Letters count from A = 0 to Z = 25, and arithmetic on them wraps around, modulo 26."
_CAPITALS = [word.upper() for word in WORDS]
_SUBSTITUTION_KINDS = tuple(SUBSTITUTIONS)


def _message(rng: Rng, letters: int) -> str:
    """Unrelated words, cut to length, so that no part can be guessed from the rest."""
    text = ""
    while len(text) < letters:
        text += rng.choice(_CAPITALS)
    return text[:letters]


@dataclass(frozen=True)
class CipherTask(Task):
    """Its identity is the message and what was done to it. A message is in one split, however it is encrypted."""

    revision = 2
    split_namespace = "Cipher"

    def invariant(self, identity: Any) -> object:
        return identity[0]


@dataclass(frozen=True)
class CipherKnownKey(CipherTask):
    """Undo a stated chain of substitutions and transpositions."""

    grows_by = "length"
    measure_name = "letters times steps"
    partial_credit = "the share of the letters that is right from the start, less the first"
    levels = LevelTable(letters=(4, 8, 8, 11, 15, 18, 24, 32, 44, 60), steps=(1, 1, 3, 3, 3, 4, 4, 5, 6, 8))

    letters: int = knob("letters in the message", low=4, high=1_000)
    steps: int = knob("steps of encryption", low=1, high=20)

    def generate(self, rng: Rng) -> Draft:
        texts, steps = [_message(rng, self.letters)], self._steps(rng)
        for step in steps:
            texts.append(step.done(texts[-1]))
        return Draft(
            question=(
                f"A message of {self.letters} letters, not always whole words, was encrypted by these steps in order. "
                f"{_NUMBERING}\n\n{numbered(map(Step.sentence, steps))}\n\n"
                f"The result is {texts[-1]}. What was the message?"
            ),
            identity=(texts[0], steps),
            answer=texts[0],
            verifier=Characters(texts[0]),
            measure=self.letters * self.steps,
            worked_steps=[f"Before step {number}: {texts[number - 1]}" for number in range(self.steps, 0, -1)],
            facts=cheap.Encrypted(steps, texts[-1]),
        )

    def _steps(self, rng: Rng) -> list[Step]:
        """The two sorts take turns, so that neighbours never merge into one step."""
        if self.steps == 1:
            return [_substitution(rng, rng.choice(_SUBSTITUTION_KINDS))]
        # Only a keyword makes it matter whether letters are moved before or after they are replaced.
        # Where there is room, letters are moved both before it and after it.
        places = range(2, self.steps - 1, 2) or range(0, self.steps, 2)
        due = {rng.choice(places): "keyword"}
        if self.steps > 2:  # Undoing a factor is the hardest step, so no longer chain goes without one.
            due[rng.choice([number for number in range(0, self.steps, 2) if number not in due])] = "multiply"
        steps: list[Step] = []
        for number in range(self.steps):
            if number % 2 == 0:
                steps.append(_substitution(rng, due.get(number) or rng.choice(_SUBSTITUTION_KINDS)))
                continue
            # The same kind twice could cancel out. Reversals undo themselves, so they come less often.
            kinds = [kind for kind in TRANSPOSITIONS if number == 1 or kind != steps[-2].kind]
            kind = rng.weighted(kinds, [1 if each in ("reverse", "blocks") else 5 for each in kinds])
            steps.append(Step(kind, 0 if kind == "reverse" else rng.between(2, min(7, self.letters - 1))))
        return steps

    def strategies(self) -> Sequence[Strategy]:
        return cheap.known_key_strategies()


def _substitution(rng: Rng, kind: str) -> Step:
    if kind == "keyword":
        return Step(kind, word=rng.choice(_CAPITALS))
    if kind == "multiply":  # The first and the last factor undo themselves.
        return Step(kind, rng.between(1, 25), rng.choice(UNITS[1:-1]))
    return Step(kind, rng.between(1, 25), -1 if kind == "subtract" else 1)


@dataclass(frozen=True)
class CipherKnownText(CipherTask):
    """Work out a cipher's secret settings from one sample, and decrypt another text. Only one result fits."""

    measure_name = "bits in the settings"
    partial_credit = "the share of the letters that is right from the start, less those that a careless pass gets"
    levels = LevelTable(
        letters=(4, 6, 30, 31, 32, 34, 36, 39, 48, 60),
        period=(1, 2, 9, 10, 11, 12, 14, 17, 28, 40),
        block=(1, 1, 1, 3, 4, 8, 9, 11, 15, 20),
        multiplies=lambda level: level >= 5,
    )

    letters: int = knob("letters in the message", low=4, high=500)
    period: int = knob("numbers in the key, at most", low=1, high=40)
    block: int = knob("letters in a reversed block, at most", low=1, high=20)
    multiplies: bool = knob("letters are also multiplied by a secret factor")

    def generate(self, rng: Rng) -> Draft:
        factors = UNITS if self.multiplies else UNITS[:1]
        # No key fits the sample a whole number of times, so its differences cannot simply be repeated.
        length = 2 * self.period + self.block + 4
        while any(length % period == 0 for period in range(2, self.period + 1)):
            length += 1
        # No length of a long key divides another, so each guess at the length fits only one.
        shortest = self.period // 2 + 1 if self.period > 2 else 1
        # A long key may hold a 0, or the right setting would be the only one with none among its differences.
        least_shift = 0 if self.period > 2 else 1
        for _ in self.attempts():
            # A stated step always does something.
            block, factor = rng.between(min(2, self.block), self.block), rng.choice(factors[1:] or factors)
            key = [rng.between(least_shift, 25) for _ in range(rng.between(shortest, self.period))]
            plain, message = _message(rng, length), _message(rng, self.letters)
            sample, secret = (substituted(blocks_reversed(text, block), factor, key) for text in (plain, message))
            facts = cheap.Sampled(plain, sample, secret, range(1, self.block + 1), factors, range(1, self.period + 1))
            if set(_readings(facts)) == {message}:
                break
        # With nothing but a key, the sample's differences decrypt as many letters as the sample has.
        is_copyable = self.block == 1 and not self.multiplies and self.period > 1 and length < self.letters
        return Draft(
            question=(
                "A cipher works on letters, not always whole words, by these steps in order. "
                f"{_NUMBERING}\n\n{numbered(self._sentences())}\n\n"
                f"It turns {plain} into {sample}. With the same secrets, which text does it turn into {secret}?"
            ),
            identity=(message, plain, sample, secret),
            answer=message,
            verifier=Characters(message),
            measure=self.period * log2(26) + log2(self.block * len(factors)),
            worked_steps=[f"The blocks have size {block}, and the factor is {factor}.", f"The key is {listed(key)}."],
            facts=facts,
            credit_floor=(length - 1) / self.letters if is_copyable else 0,
        )

    def _sentences(self) -> Iterator[str]:
        if self.block > 1:
            yield (
                f"Cut the text into blocks of a secret size from 1 to {self.block}, the last perhaps shorter, "
                "and reverse each."
            )
        if self.multiplies:
            yield "Multiply each letter by a secret odd number other than 13."
        if self.period == 1:
            yield "Add a secret number to each letter."
        else:
            yield (
                f"Add a secret key of 1 to {self.period} numbers: its first to the first letter, its second to the "
                "second, and so on, starting the key again when it runs out."
            )

    def strategies(self) -> Sequence[Strategy]:
        return cheap.known_text_strategies(self.block > 1, self.multiplies)


def _readings(facts: cheap.Sampled) -> Iterator[str]:
    """The secret text, under each setting that fits the sample."""
    for block, factor in product(facts.blocks, facts.factors):
        shifts = added(facts.plain, facts.sample, block, factor)
        for period in facts.periods:
            if shifts[period:] == shifts[:-period]:
                yield blocks_reversed(restored(facts.secret, factor, shifts[:period]), block)
