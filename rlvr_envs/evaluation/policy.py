"""What the rollout loop needs from a model."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Any

from rlvr_verifiers.errors import RlvrError

Message = dict[str, str]


class PolicyError(RlvrError):
    """The model cannot be loaded or reached. This never counts as a wrong answer."""


@dataclass(frozen=True)
class Sampling:
    max_tokens: int = 1024
    temperature: float = 0.0
    top_p: float = 1.0
    top_k: int | None = None
    seed: int = 0
    chat_template_kwargs: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Reply:
    text: str
    cut_off: bool = False
    reasoning: str | None = None
    """Thinking that a server split off from the text."""

    @property
    def whole(self) -> str:
        """The reply as the model wrote it."""
        if self.reasoning is None:
            return self.text
        return f"<think>{self.reasoning}" + ("" if self.cut_off and not self.text else f"</think>{self.text}")


class Policy(ABC):
    """Takes conversations one by one and hands replies back in any order, so that none waits for another."""

    capacity: int
    """How many conversations to keep in flight."""
    opens_thinking = False
    """Whether the chat template is known to open `<think>` in the prompt."""

    @abstractmethod
    def submit(self, key: int, messages: list[Message], seed: int) -> None: ...

    @abstractmethod
    def collect(self) -> list[tuple[int, Reply | None]]:
        """Wait for at least one reply. None means that the conversation no longer fits the context."""

    @abstractmethod
    def describe(self) -> dict[str, Any]:
        """What to record with the results. Never a secret."""

    def close(self) -> None:  # noqa: B027
        pass
