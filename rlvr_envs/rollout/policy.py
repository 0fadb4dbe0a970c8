"""What the rollout loop needs from a model."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from msgspec import Struct

from rlvr_envs.core.tools.calls import calls_in
from rlvr_verifiers.errors import RlvrError
from rlvr_verifiers.extraction import with_thought

Message = dict[str, Any]
Tools = list[dict[str, Any]] | None
"""Schemas for the chat template, where the prompt leaves them to it."""


class PolicyError(RlvrError):
    """The model cannot be loaded or reached. This never counts as a wrong answer."""

    episodes: Sequence[dict[str, Any]] = ()
    """The transcripts of those that had ended, if this error stopped an evaluation."""


@dataclass(frozen=True)
class RequestFailed:
    """No reply came, even after retries. The episode is set apart, and never counts as wrong."""

    reason: str
    is_lasting: bool = False
    """Every other request would fail alike."""
    cause: Exception | None = None


@dataclass(frozen=True)
class Sampling:
    max_tokens: int = 1024
    temperature: float = 0.0
    top_p: float = 1.0
    top_k: int | None = None
    seed: int = 0
    chat_template_kwargs: dict[str, Any] = field(default_factory=dict)


class Sent(Struct):
    """What a server's requests really held."""

    fields: dict[str, Any]
    changes: list[str]
    lowest_max_tokens: int | None

    def after(self, earlier: "Sent | None") -> "Sent":
        """With what was sent before the run resumed."""
        if earlier is None:
            return self
        limits = [each.lowest_max_tokens for each in (earlier, self) if each.lowest_max_tokens]
        return Sent(self.fields, list(dict.fromkeys(earlier.changes + self.changes)), min(limits, default=None))


def user_message(text: str, image: str = "") -> Message:
    """In the form of OpenAI's API. The image is a data URL."""
    parts = [{"type": "image_url", "image_url": {"url": image}}, {"type": "text", "text": text}]
    return {"role": "user", "content": parts if image else text}


def images_in(messages: list[Message]) -> tuple[str, ...]:
    parts = (part for message in messages if isinstance(message["content"], list) for part in message["content"])
    return tuple(part["image_url"]["url"] for part in parts if part["type"] == "image_url")


class Pictures(NamedTuple):
    """What a processor needs to make a context's pixel inputs. It is far smaller than they are."""

    text: str
    urls: tuple[str, ...]


@dataclass(frozen=True)
class Tokens:
    """What a local model saw and wrote in one turn."""

    context: list[int]
    sampled: list[int]
    """With the end token, unless the reply was cut off."""
    logprobs: list[float]
    """Of the sampled ids, after temperature, top-k and top-p."""
    context_text: str
    pictures: Pictures | None = None


@dataclass(frozen=True)
class Reply:
    text: str
    cut_off: bool = False
    reasoning: str | None = None
    """Thinking that a server split off from the text."""
    tokens: Tokens | None = None
    tool_calls: list[dict[str, Any]] = field(default_factory=list)
    """Calls that a server split off from the text."""
    extra: dict[str, Any] = field(default_factory=dict)
    """A server's own reasoning fields of the message, which go back to it on the next turn."""
    opened: str = ""
    """The mark with which this turn's prompt opened the reasoning. Only that family's mark closes it."""

    @property
    def whole(self) -> str:
        """The reply as the model wrote it, from the start of its reasoning."""
        if self.tool_calls:
            # The server has told the calls from the rest, so the rest goes where no call is looked for.
            calls = "".join(call.text() for call in calls_in({"tool_calls": self.tool_calls}, False))
            return with_thought(f"{self.reasoning or ''}{self.text}", calls)
        if self.reasoning is None:
            return self.opened + self.text
        return with_thought(self.reasoning, None if self.cut_off and not self.text else self.text)

    @property
    def message(self) -> Message:
        calls = {"tool_calls": self.tool_calls} if self.tool_calls else {}
        return {"role": "assistant", "content": self.opened + self.text} | calls | self.extra


Arrival = tuple[int, Reply | RequestFailed | None]
"""A conversation's key, and what came for it. None: the context is full."""


class Policy(ABC):
    """Takes conversations one by one and hands replies back in any order, so that none waits for another."""

    capacity: int
    """How many conversations to keep in flight."""
    patience: float | None = 0.002
    """Seconds worth waiting for env steps, so that their next turns join the same batch."""
    opens_thinking = False
    """Whether the chat template is known to open the reasoning in the prompt."""

    @abstractmethod
    def submit(
        self, key: int, messages: list[Message], seed: int, previous: Reply | None = None, tools: Tools = None
    ) -> None:
        """`previous` is this policy's last reply in the conversation."""

    @abstractmethod
    def collect(self) -> Sequence[Arrival]:
        """Work or wait a little, and return the replies that are ready."""

    @abstractmethod
    def describe(self) -> dict[str, Any]:
        """What to record with the results. Never a secret."""

    def close(self) -> None:  # noqa: B027
        pass
