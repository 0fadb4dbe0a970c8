"""Find a Mastermind code that fits every answer so far, without the secret."""

from collections.abc import Iterator, Sequence
from hashlib import sha256
from typing import NamedTuple

MAX_STEPS = 1_000_000
"""A count and not a time, so that every machine finds the same code."""


class Clue(NamedTuple):
    guess: str
    exact: int
    misplaced: int


def fitting_code(letters: str, length: int, clues: Sequence[Clue]) -> str | None:
    """None if the search is too long. It settles which letters the code has, and then their order."""
    steps = 0

    def can_go_on(wanted: list[int], room: int) -> bool:
        nonlocal steps
        steps += 1
        return steps <= MAX_STEPS and (not wanted or (min(wanted) >= 0 and max(wanted) <= room))

    def stocks(chosen: str, undecided: str, shared: list[int]) -> Iterator[str]:
        """`shared` is how many more letters the code must have in common with each guess."""
        room = length - len(chosen)
        if not can_go_on(shared, room):
            return
        if not room:
            yield chosen
        elif undecided and all(
            wanted <= sum(map(undecided.count, clue.guess)) for wanted, clue in zip(shared, clues, strict=True)
        ):
            letter = undecided[0]
            for times in (1, 0, *range(2, room + 1)):
                left = [n - min(times, clue.guess.count(letter)) for n, clue in zip(shared, clues, strict=True)]
                yield from stocks(chosen + letter * times, undecided[1:], left)

    def orders(start: str, stock: str, exact: list[int]) -> Iterator[str]:
        """`exact` is in how many more places the code must match each guess."""
        if not can_go_on(exact, len(stock)):
            return
        if not stock:
            yield start
        for letter in dict.fromkeys(stock):
            left = [n - (clue.guess[len(start)] == letter) for n, clue in zip(exact, clues, strict=True)]
            yield from orders(start + letter, stock.replace(letter, "", 1), left)

    def scrambled(text: str) -> str:
        """In alphabetical order, each guess would be too like the last to tell much."""
        places = sorted(range(len(text)), key=lambda at: sha256(f"{len(clues)} {text} {at}".encode()).digest())
        return "".join(text[at] for at in places)

    for stock in stocks("", scrambled("".join(dict.fromkeys(letters))), [c.exact + c.misplaced for c in clues]):
        for code in orders("", scrambled(stock), [clue.exact for clue in clues]):
            return code
    return None
