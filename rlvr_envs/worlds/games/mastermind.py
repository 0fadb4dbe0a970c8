"""The world of Mastermind."""

from rlvr_envs.worlds.games.code_plans import planned_code
from rlvr_envs.worlds.games.codebreaking import Clue, fitting_code
from rlvr_envs.worlds.games.game import Game
from rlvr_verifiers.rules.games.mastermind import MastermindChecker


class MastermindWorld(Game[MastermindChecker]):
    def __init__(self, rules: MastermindChecker) -> None:
        super().__init__(rules)
        self.clues: list[Clue] = []

    def act(self, action: str) -> str:
        guess = self.rules.read_guess(action)
        exact, misplaced = self.rules.compare(guess)
        self.clues.append(Clue(guess, exact, misplaced))
        self.answer = " ".join(guess)
        self.done = exact == len(guess)
        return f"{self.answer}: {exact} exact, {misplaced} misplaced."

    def advice(self) -> str:
        return f"A guess is {len(self.rules.secret)} letters from {' '.join(self.rules.letters)}."

    def oracle(self) -> str:
        return " ".join(self.rules.secret)

    def demonstration(self) -> str:
        known = self.rules.letters, len(self.rules.secret), self.clues
        return " ".join(planned_code(*known) or fitting_code(*known) or self.rules.secret)
