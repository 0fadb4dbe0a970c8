"""The steps of classical ciphers, on texts of capital letters."""

from collections.abc import Sequence
from functools import cache
from string import ascii_uppercase
from typing import NamedTuple

UNITS = (1, 3, 5, 7, 9, 11, 15, 17, 19, 21, 23, 25)
"""The factors that can be undone."""
SUBSTITUTIONS = {
    "add": "Add {number} to each letter.",
    "subtract": "Replace each letter by {number} minus that letter.",
    "multiply": "Multiply each letter by {factor}, and add {number}.",
    "keyword": "Write {word} under the text again and again, and add to each letter the one under it.",
}
TRANSPOSITIONS = {
    "reverse": "Reverse the text.",
    "rotate": "Move the first {number} letters to the end.",
    "blocks": "Cut the text into blocks of {number}, the last perhaps shorter, and reverse each.",
    "columns": "Write the text in rows of {number}, the last perhaps shorter, and read down the columns from the left.",
    "zigzag": "Write the text in a zigzag down and up over {number} rails, starting at the top, and read the rails "
    "from the top.",
}
_SENTENCES = SUBSTITUTIONS | TRANSPOSITIONS
_REMAINDERS = bytes(code % 26 for code in range(256))


class Step(NamedTuple):
    kind: str
    number: int = 0
    factor: int = 1
    word: str = ""

    def sentence(self) -> str:
        return _SENTENCES[self.kind].format(number=self.number, factor=self.factor, word=self.word)

    def done(self, text: str) -> str:
        if self.kind in SUBSTITUTIONS:
            return substituted(text, self.factor, self._key())
        return "".join([text[at] for at in self._order(len(text))])

    def undone(self, text: str) -> str:
        if self.kind in SUBSTITUTIONS:
            return restored(text, self.factor, self._key())
        return "".join([letter for _, letter in sorted(zip(self._order(len(text)), text, strict=True))])

    def _key(self) -> list[int]:
        return [ord(letter) - 65 for letter in self.word] or [self.number]

    def _order(self, length: int) -> Sequence[int]:
        """The place that each letter of the result comes from."""
        places, size = range(length), self.number
        if self.kind == "reverse":
            return places[::-1]
        if self.kind == "rotate":
            return [*places[size:], *places[:size]]
        if self.kind == "blocks":
            return [at for start in places[::size] for at in places[start : start + size][::-1]]
        if self.kind == "columns":
            return [at for start in range(size) for at in places[start::size]]
        return sorted(places, key=lambda at: min(at % (2 * size - 2), -at % (2 * size - 2)))


@cache
def _table(factor: int, shift: int) -> bytes:
    return bytes.maketrans(ascii_uppercase.encode(), bytes(65 + (factor * code + shift) % 26 for code in range(26)))


def substituted(text: str, factor: int, key: Sequence[int]) -> str:
    if len(key) == 1:
        return text.encode().translate(_table(factor, key[0] % 26)).decode()
    letters, period = bytearray(text, "ascii"), len(key)
    for start, shift in enumerate(key[: len(text)]):
        letters[start::period] = letters[start::period].translate(_table(factor, shift % 26))
    return letters.decode()


def restored(text: str, factor: int, key: Sequence[int]) -> str:
    inverse = pow(factor, -1, 26)
    return substituted(text, inverse, [-inverse * shift for shift in key])


def blocks_reversed(text: str, size: int) -> str:
    return "".join([text[start : start + size][::-1] for start in range(0, len(text), size)])


def added(plain: str, sample: str, block: int, factor: int) -> bytes:
    """What was added to each letter of a sample, if the blocks and the factor were these."""
    negated = blocks_reversed(plain, block).encode().translate(_table(-factor, 0))
    # One long addition does all the letters: no byte overflows, and two codes of A make a multiple of 26.
    return (int.from_bytes(sample.encode()) + int.from_bytes(negated)).to_bytes(len(sample)).translate(_REMAINDERS)
