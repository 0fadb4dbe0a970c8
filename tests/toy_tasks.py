"""Tasks that a model with random weights can learn in a few steps. Load as a plugin, or call `register_toys`."""

import os
from dataclasses import dataclass

from rlvr_envs import Draft, Task, World, knob, register
from rlvr_verifiers import Verifier, Wrong


@dataclass(frozen=True)
class Capitals(Verifier):
    kind = "toy.capitals"

    turns: int

    def check(self, answer):
        return sum(letter.isupper() for letter in answer[: self.turns]) == self.turns


@dataclass(frozen=True)
class Shout(Task):
    """Begin with a capital letter."""

    example = "?"
    default_format = "plain"

    turns: int = knob("capitals to give", low=1)

    @classmethod
    def at_level(cls, level):
        return cls(turns=1)

    def generate(self, rng):
        number = rng.below(10**4)
        return Draft(f"Shout {number}", identity=number, answer="A" * self.turns, verifier=Capitals(self.turns))


class ShoutWorld(World):
    max_turns = 4

    def act(self, action):
        if not (action[0].isalpha() and action[0].isupper()):
            raise Wrong("Louder.")
        self.answer = (self.answer or "") + action[0]
        self.done = len(self.answer) == self.rules.turns
        return "Again."

    def oracle(self):
        return "A"


def register_toys():
    register("toy/Shout-v0", Shout)
    register("toy/ShoutTurns-v0", Shout, world=ShoutWorld)


if __name__ in os.environ.get("RLVR_PLUGINS", ""):
    register_toys()
