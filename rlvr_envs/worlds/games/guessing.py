"""The worlds of GuessNumber and Wordle."""

from rlvr_envs.core.demonstration import GamePlayer
from rlvr_envs.worlds.games.game import Game
from rlvr_verifiers.rules.games.guess_number import GuessNumberChecker
from rlvr_verifiers.rules.games.wordle import WordleChecker, by_marks, marks, telling_guess


class GuessNumberWorld(Game[GuessNumberChecker]):
    def __init__(self, rules: GuessNumberChecker) -> None:
        super().__init__(rules)
        self.low, self.high = rules.low, rules.high
        self.guesses_left = rules.max_turns

    def act(self, action: str) -> str:
        guess = self.rules.read_guess(action)
        self.answer, self.done = str(guess), guess == self.rules.secret
        if self.done:
            return f"It is {guess}."
        self.guesses_left -= 1
        if self.rules.strict and self.guesses_left and self._most_left(guess).bit_length() > self.guesses_left:
            self.done = True
            return f"It is not {guess}, and that guess could leave too many numbers for the turns left."
        if self.rules.secret > guess:
            self.low = max(self.low, guess + 1)
            return f"The secret is higher than {guess}."
        self.high = min(self.high, guess - 1)
        return f"The secret is lower than {guess}."

    def advice(self) -> str:
        return f"A guess is a whole number from {self.rules.low} to {self.rules.high}."

    def oracle(self) -> str:
        return str(self.rules.secret)

    def demonstrate(self, prompt: str) -> GamePlayer:
        while True:
            low, high = self.low, self.high
            middle = (low + high) // 2
            halving = f"The secret is from {low} to {high}. I halve that range: ({low} + {high}) // 2 = {middle}."
            yield halving if low < high else f"The replies so far leave only {low}.", str(middle)

    def _most_left(self, guess: int) -> int:
        """The numbers that are still possible after the less helpful reply."""
        return min(self.high - self.low + 1, max(guess - self.low, self.high - guess))


class WordleWorld(Game[WordleChecker]):
    def __init__(self, rules: WordleChecker) -> None:
        super().__init__(rules)
        self.seen: dict[str, str] = {}

    def act(self, action: str) -> str:
        self.answer = guess = self.rules.read_guess(action)
        self.done = guess == self.rules.secret
        if self.rules.strict and not self.done and not self.seen:
            alike = max(by_marks(guess, self.rules.words), key=len)
            if len(alike) > 1:
                self.done = True
                return f"It is not {guess}, and that guess does not tell {alike[0]} from {alike[1]}."
        self.seen[guess] = marks(guess, self.rules.secret)
        return f"{' '.join(guess)}\n{' '.join(self.seen[guess])}"

    def advice(self) -> str:
        return "A guess is one word of the list."

    def oracle(self) -> str:
        return self.rules.secret

    def demonstrate(self, prompt: str) -> GamePlayer:
        words = list(self.rules.words)
        lines = [f"Any of the {len(words)} words could be the secret."]
        while True:
            if self.max_turns - len(self.seen) == 2:  # Then the next guess must tell every word apart.
                patterns = {guess: len(by_marks(guess, words)) for guess in words}
                guess = max(words, key=patterns.__getitem__)
                counts = ", ".join(f"{word} {count}" for word, count in patterns.items())
                comparison = [f"For each guess, I count the different marks that the other words would give: {counts}."]
            else:
                guess, comparison = telling_guess(words), []
            if groups := by_marks(guess, words):
                lines += [*comparison, f"If {guess} is wrong, its marks tell which words are left:"]
                lines += [f"{marks(guess, group[0])} for {', '.join(group)}" for group in groups]
            yield "\n".join(lines), guess
            words = [word for word in words if marks(guess, word) == self.seen[guess]]
            lines = [
                f"Of the words that were left, these give {guess} the marks {self.seen[guess]}: {', '.join(words)}."
            ]
