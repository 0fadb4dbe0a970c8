"""The world of Mastermind."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from rlvr_envs.core.demonstration import GamePlayer, NoDemonstration
from rlvr_envs.worlds.games.codebreaking import Clue, fitting_code
from rlvr_envs.worlds.games.game import Game
from rlvr_verifiers.rules.games.mastermind import MastermindChecker
from rlvr_verifiers.verdict import Wrong

_MOST_PLANNED, _TURNS_PLANNED = 100, 3


class MastermindWorld(Game[MastermindChecker]):
    def __init__(self, rules: MastermindChecker) -> None:
        super().__init__(rules)
        self.clues = [Clue(guess, *rules.compare(guess)) for guess in rules.openings]

    def act(self, action: str) -> str:
        guess = self.rules.read_guess(action)
        if self.rules.strict and not self._fits(guess):
            raise Wrong("That guess does not fit all the feedback so far.")
        exact, misplaced = self.rules.compare(guess)
        self.clues.append(Clue(guess, exact, misplaced))
        self.answer = " ".join(guess)
        self.done = exact == len(guess)
        return self.rules.feedback(guess)

    def advice(self) -> str:
        return f"A guess is {len(self.rules.secret)} letters from {' '.join(self.rules.letters)}."

    def oracle(self) -> str:
        return " ".join(self.rules.secret)

    def demonstrate(self, prompt: str) -> GamePlayer:
        while True:
            possible, sure = self._few_codes()
            code = sure or fitting_code(self.rules.letters, len(self.rules.secret), self.clues)
            if not code:
                raise NoDemonstration("the search for a code that fits the feedback takes too long")
            lines = [f"These codes fit all the feedback: {', '.join(possible)}."] if possible else []
            if self.clues:
                lines.append(f"I check {code} against each guess so far.")
                lines += [_comparison(code, clue) for clue in self.clues]
            else:
                lines.append(f"There is no feedback yet, so any code could be the secret, and I try {code}.")
            if sure and len(possible) > 1:
                lines.append(f"Whatever the feedback on {code} is, the turns left suffice for the codes that fit it.")
            yield "\n".join(lines), " ".join(code)

    def _fits(self, guess: str) -> bool:
        as_secret = replace(self.rules, secret=guess)
        return all(as_secret.compare(clue.guess) == (clue.exact, clue.misplaced) for clue in self.clues)

    def _few_codes(self) -> tuple[list[str], str | None]:
        """The codes that fit, if they are few, and one that is sure to win in the turns left, as not all may be."""
        # Only a demonstration needs the solver, and scoring must import no generator.
        from rlvr_generators.games.codes import MOST_CODES, all_codes, sure_guess

        letters, length = self.rules.letters, len(self.rules.secret)
        turns_left = self.max_turns + len(self.rules.openings) - len(self.clues)
        if len(letters) ** length > MOST_CODES or turns_left > _TURNS_PLANNED:
            return [], None
        codes = all_codes(len(letters), length)
        possible = codes.every
        for guess, exact, misplaced in self.clues:
            possible &= codes.fitting(tuple(map(letters.index, guess)), exact, misplaced)
        if possible.bit_count() > _MOST_PLANNED:
            return [], None
        members = codes.members(possible)
        sure = sure_guess(members, turns_left)

        def spelt(code: Sequence[int]) -> str:
            return "".join(letters[symbol] for symbol in code)

        return list(map(spelt, members)), spelt(sure) if sure else None


def _comparison(code: str, clue: Clue) -> str:
    in_place = [letter for letter, guessed in zip(code, clue.guess, strict=True) if letter == guessed]
    elsewhere = Counter(code) & Counter(clue.guess)
    elsewhere.subtract(in_place)
    return (
        f"With {clue.guess}, it shares {' '.join(in_place) or 'nothing'} in place and "
        f"{' '.join(elsewhere.elements()) or 'nothing'} elsewhere, which fits {clue.exact} and {clue.misplaced}."
    )
