"""The base class of multi-turn worlds."""

from abc import ABC, abstractmethod
from typing import Generic, TypeVar

from rlvr_envs.core.demonstration import GamePlayer, NoDemonstration
from rlvr_verifiers.verifier import Verifier

Rules = TypeVar("Rules", bound=Verifier)


class World(ABC, Generic[Rules]):
    """The changing state of one episode of a game. A subclass defines `max_turns`, `act` and `oracle`.

    It starts from the problem's verifier alone, which it finds in `self.rules`, so that stored rows can be played.
    """

    reference = ""
    """The problem's stored answer, for an oracle that cannot work one out."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.done = False
        """Set it to end the episode."""
        self.answer: str | None = None
        """The state so far, as an answer that `rules` judges when the episode ends."""

    @property
    @abstractmethod
    def max_turns(self) -> int: ...

    @abstractmethod
    def act(self, action: str) -> str:
        """Carry out an extracted action and return the observation. Raise `Wrong` if it is invalid."""

    def advice(self) -> str:
        """What a valid action is now. It follows every invalid one."""
        return ""

    @abstractmethod
    def oracle(self) -> str:
        """A winning next action, unmarked."""

    def demonstration(self) -> str:
        """The next action in an `sft` transcript, from what the player has seen. The oracle may know more."""
        raise NoDemonstration("the world defines neither demonstration() nor demonstrate()")

    def demonstrate(self, prompt: str) -> GamePlayer:
        """Play an `sft` transcript: yield the reasoning and the action of each turn, and be sent the observation."""
        while True:
            yield "", self.demonstration()
