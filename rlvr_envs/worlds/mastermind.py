"""The world of Mastermind."""

from rlvr_envs.worlds.world import World
from rlvr_verifiers.rules.mastermind import SecretCode


class MastermindWorld(World[SecretCode]):
    @property
    def max_turns(self) -> int:
        return self.rules.max_turns

    def act(self, action: str) -> str:
        guess = self.rules.read_guess(action)
        exact, misplaced = self.rules.compare(guess)
        self.answer = " ".join(guess)
        self.done = exact == len(guess)
        return f"{self.answer}: {exact} exact, {misplaced} misplaced."

    def advice(self) -> str:
        return f"A guess is {len(self.rules.secret)} letters from {' '.join(self.rules.letters)}."

    def oracle(self) -> str:
        return " ".join(self.rules.secret)
