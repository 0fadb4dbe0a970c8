"""Mastermind players who leave out a part of the feedback, or who follow a routine in place of deduction."""

import re
from collections.abc import Generator, Sequence
from typing import NamedTuple

from rlvr_generators.games.codes import MOST_CODES, Clue, Codes, all_codes
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.omission import omissions

Moves = Generator[str, str, None]


class Game(NamedTuple):
    letters: str
    length: int
    openings: list[Clue]


def _ask(game: Game, guess: Sequence[int]) -> Generator[str, str, tuple[int, int] | None]:
    """None if the guess is refused."""
    observation = yield " ".join(game.letters[symbol] for symbol in guess)
    counts = re.search(r"(\d+) exact, (\d+) misplaced", observation)
    return (int(counts[1]), int(counts[2])) if counts else None


def _allowed(codes: Codes, clue: Clue, ignored: str) -> int:
    guess, exact, misplaced = clue
    if ignored == "the misplaced counts":
        return codes.by_exact(guess)[exact]
    if ignored == "the exact counts":
        pairs = zip(codes.by_exact(guess), codes.by_shared(guess)[misplaced:], strict=False)
        return sum(one & other for one, other in pairs)
    if ignored == "which matches are exact":
        return codes.by_shared(guess)[exact + misplaced]
    return codes.fitting(*clue)


def _fitting_guesses(game: Game, ignored: str, rng: Rng) -> Moves:
    codes = all_codes(len(game.letters), game.length)
    possible = untried = codes.every
    count = len(game.openings)
    skipped = {"the openings": count, "half of the openings": (count + 1) // 2, "the first opening": 1}
    clues = game.openings[skipped.get(ignored, 0) :]
    if ignored == "the opening that matches the most":
        clues = sorted(clues, key=lambda clue: 2 * clue.exact + clue.misplaced)[:-1]
    while True:
        for clue in clues:
            allowed = _allowed(codes, clue, ignored)
            possible = allowed if ignored == "all but the last feedback" else possible & allowed
        guess = codes.draw(possible & untried, rng)
        counts = yield from _ask(game, guess)
        untried &= ~codes.by_exact(guess)[-1]
        clues = [Clue(guess, *counts)] if counts and ignored != "the feedback after the openings" else []


def _one_letter_at_a_time(game: Game, rng: Rng) -> Moves:
    """It keeps as many letters as were matched, in new places, and fills up with the next letter."""
    kept: list[int] = []
    for symbol in rng.shuffled(range(len(game.letters))):
        if len(kept) < game.length:
            matches = yield from _ask(game, rng.shuffled(kept + [symbol] * (game.length - len(kept))))
            kept += [symbol] * (sum(matches or ()) - len(kept))
    yield from _climb(game, kept + [0] * (game.length - len(kept)), rng, swapping=True)


def _climb(game: Game, best: list[int], rng: Rng, swapping: bool) -> Moves:
    most, _ = (yield from _ask(game, best)) or (0, 0)
    while True:
        guess, (one, other) = best.copy(), rng.sample(range(game.length), 2)
        if swapping:
            guess[one], guess[other] = guess[other], guess[one]
        else:
            guess[one] = rng.below(len(game.letters))
        exact, _ = (yield from _ask(game, guess)) or (-1, 0)
        if exact >= most:
            best, most = guess, exact


def strategies(symbols: int, length: int, has_openings: bool) -> list[Strategy]:
    routines = [
        Strategy("count each letter in turn, then swap pairs", "greedy", _one_letter_at_a_time),
        Strategy("change one place at a time", "greedy", lambda game, rng: _climb(game, [0] * length, rng, False)),
    ]
    if symbols**length > MOST_CODES:
        return routines
    kinds = ["the misplaced counts", "the exact counts", "which matches are exact", "all but the last feedback"]
    if has_openings:
        kinds += ["the openings", "half of the openings", "the feedback after the openings"]
        kinds += ["the first opening", "the opening that matches the most"]
    return routines + omissions(_fitting_guesses, *kinds)
