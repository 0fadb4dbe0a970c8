"""The worlds of GuessNumber and Wordle."""

from rlvr_envs.worlds.world import World
from rlvr_verifiers.rules.guessing import SecretNumber, SecretWord, marks


class NumberWorld(World[SecretNumber]):
    @property
    def max_turns(self) -> int:
        return self.rules.max_turns

    def act(self, action: str) -> str:
        guess = self.rules.read_guess(action)
        self.answer, self.done = str(guess), guess == self.rules.secret
        if self.done:
            return f"It is {guess}."
        return f"The secret is {'higher' if self.rules.secret > guess else 'lower'} than {guess}."

    def advice(self) -> str:
        return f"A guess is a whole number from {self.rules.low} to {self.rules.high}."

    def oracle(self) -> str:
        return str(self.rules.secret)


class WordWorld(World[SecretWord]):
    @property
    def max_turns(self) -> int:
        return self.rules.max_turns

    def act(self, action: str) -> str:
        self.answer = guess = self.rules.read_guess(action)
        self.done = guess == self.rules.secret
        return f"{' '.join(guess)}\n{' '.join(marks(guess, self.rules.secret))}"

    def advice(self) -> str:
        return "A guess is one word of the list."

    def oracle(self) -> str:
        return self.rules.secret
