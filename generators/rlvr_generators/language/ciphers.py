"""Decrypt a text, given the method or a sample of it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from math import log2
from string import ascii_uppercase

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.task import Draft, Task
from rlvr_generators.vocabulary import WORDS
from rlvr_generators.wording import listed, numbered
from rlvr_verifiers.general.characters import Characters

_UNITS = (1, 3, 5, 7, 9, 11, 15, 17, 19, 21, 23, 25)
_NUMBERING = "Letters count from A = 0 to Z = 25, and arithmetic on them wraps around, modulo 26."


def _message(rng: Rng, letters: int) -> str:
    """Unrelated words, cut to length, so that no part can be guessed from the rest."""
    return "".join(rng.choice(WORDS) for _ in range(letters // 3 + 1))[:letters].upper()


def _substituted(text: str, factor: int, key: Sequence[int]) -> str:
    return "".join([ascii_uppercase[(factor * (ord(c) - 65) + key[at % len(key)]) % 26] for at, c in enumerate(text)])


def _blocks_reversed(text: str, size: int) -> str:
    return "".join(text[start : start + size][::-1] for start in range(0, len(text), size))


@dataclass(frozen=True)
class CipherKnownKey(Task):
    """Undo a stated chain of substitutions and transpositions."""

    example = "..."
    measure_name = "letters times steps"
    partial_credit = "the share of the letters that is right from the start, less the first"
    levels = LevelTable(letters=(4, 8, 8, 12, 14, 20, 24, 32, 44, 60), steps=(1, 1, 2, 2, 3, 3, 4, 5, 6, 8))

    letters: int = knob("letters in the message", low=4, high=1_000)
    steps: int = knob("steps of encryption", low=1, high=20)

    def generate(self, rng: Rng) -> Draft:
        texts, methods = [_message(rng, self.letters)], []
        for number in range(self.steps):  # The two sorts take turns, so that neighbours never merge into one step.
            method, text = (_transposition if number % 2 else _substitution)(rng, texts[-1])
            methods.append(method)
            texts.append(text)
        return Draft(
            question=(
                f"A message of {self.letters} letters, not always whole words, was encrypted by these steps in order. "
                f"{_NUMBERING}\n\n{numbered(methods)}\n\nThe result is {texts[-1]}. What was the message?"
            ),
            identity=(texts[0], methods),
            answer=texts[0],
            verifier=Characters(texts[0]),
            measure=self.letters * self.steps,
            worked_steps=[f"Before step {number}: {texts[number - 1]}" for number in range(self.steps, 0, -1)],
        )


def _substitution(rng: Rng, text: str) -> tuple[str, str]:
    shift, factor, key = rng.between(1, 25), rng.choice(_UNITS[1:]), rng.choice(WORDS).upper()
    return rng.choice(
        [
            (f"Add {shift} to each letter.", _substituted(text, 1, [shift])),
            (f"Replace each letter by {shift} minus that letter.", _substituted(text, -1, [shift])),
            (f"Multiply each letter by {factor}, and add {shift}.", _substituted(text, factor, [shift])),
            (
                f"Write {key} under the text again and again, and add to each letter the one under it.",
                _substituted(text, 1, [ord(letter) - 65 for letter in key]),
            ),
        ]
    )


def _transposition(rng: Rng, text: str) -> tuple[str, str]:
    size = rng.between(2, min(5, len(text) - 1))
    rails = sorted(range(len(text)), key=lambda at: min(at % (2 * size - 2), -at % (2 * size - 2)))
    return rng.choice(
        [
            ("Reverse the text.", text[::-1]),
            (f"Move the first {size} letters to the end.", text[size:] + text[:size]),
            (
                f"Cut the text into blocks of {size}, the last perhaps shorter, and reverse each.",
                _blocks_reversed(text, size),
            ),
            (
                f"Write the text in rows of {size}, the last perhaps shorter, and read down the columns from the left.",
                "".join(text[start::size] for start in range(size)),
            ),
            (
                f"Write the text in a zigzag down and up over {size} rails, starting at the top, and read the rails "
                "from the top.",
                "".join(text[at] for at in rails),
            ),
        ]
    )


@dataclass(frozen=True)
class CipherKnownText(Task):
    """Work out a cipher's secret settings from one sample, and decrypt another text. Only one result fits."""

    example = "..."
    measure_name = "bits in the settings"
    partial_credit = "the share of the letters that is right from the start, less the first"
    levels = LevelTable(
        letters=(4, 6, 8, 10, 12, 14, 18, 22, 28, 36),
        period=(1, 2, 3, 3, 4, 4, 5, 6, 8, 11),
        block=(1, 1, 1, 3, 4, 3, 4, 6, 8, 10),
        multiplies=lambda level: level >= 5,
    )

    letters: int = knob("letters in the message", low=4, high=500)
    period: int = knob("numbers in the key, at most", low=1, high=16)
    block: int = knob("letters in a reversed block, at most", low=1, high=12)
    multiplies: bool = knob("letters are also multiplied by a secret factor")

    def generate(self, rng: Rng) -> Draft:
        factors = _UNITS if self.multiplies else _UNITS[:1]
        for _ in self.attempts():
            block, factor = rng.between(1, self.block), rng.choice(factors)
            key = [rng.between(1, 25) for _ in range(rng.between((self.period + 1) // 2, self.period))]
            plain = [_message(rng, length) for length in (2 * self.period + self.block + 4, self.letters)]
            sample, secret = (_substituted(_blocks_reversed(text, block), factor, key) for text in plain)
            if set(self._readings(plain[0], sample, secret, factors)) == {plain[1]}:
                break
        steps = [
            *[
                f"Cut the text into blocks of a secret size from 1 to {self.block}, the last perhaps shorter, "
                "and reverse each."
            ]
            * (self.block > 1),
            *["Multiply each letter by a secret odd number other than 13."] * self.multiplies,
            "Add a secret number to each letter."
            if self.period == 1
            else f"Add a secret key of 1 to {self.period} numbers: its first to the first letter, its second to the "
            "second, and so on, starting the key again when it runs out.",
        ]
        return Draft(
            question=(
                "A cipher works on letters, not always whole words, by these steps in order. "
                f"{_NUMBERING}\n\n{numbered(steps)}\n\n"
                f"It turns {plain[0]} into {sample}. With the same secrets, which text does it turn into {secret}?"
            ),
            identity=(plain, sample, secret),
            answer=plain[1],
            verifier=Characters(plain[1]),
            measure=self.period * log2(26) + log2(self.block * len(factors)),
            worked_steps=[f"The blocks have size {block}, and the factor is {factor}.", f"The key is {listed(key)}."],
        )

    def _readings(self, plain: str, sample: str, secret: str, factors: Sequence[int]) -> Iterator[str]:
        for block, factor in product(range(1, self.block + 1), factors):
            pairs = zip(_blocks_reversed(plain, block), sample, strict=True)
            added = [(ord(after) - 65 - factor * (ord(before) - 65)) % 26 for before, after in pairs]
            for period in range(1, self.period + 1):
                if added[period:] == added[:-period]:
                    inverse = pow(factor, -1, 26)
                    yield _blocks_reversed(_substituted(secret, inverse, [-inverse * n for n in added[:period]]), block)
