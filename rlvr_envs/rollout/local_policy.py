"""What the engines that run in this process share."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Any

from rlvr_envs.rollout.chat import Chat, Context
from rlvr_envs.rollout.policy import Message, Policy, Reply, Sampling, Tools


@dataclass(frozen=True)
class Request:
    key: int
    context: Context
    room: int
    """The most tokens that the reply may have."""
    seed: int


class LocalPolicy(Policy):
    """`sampling` may be replaced while no request is in flight."""

    def __init__(self, chat: Chat, sampling: Sampling, capacity: int, max_context: int | None) -> None:
        self.chat, self.sampling, self.capacity, self.max_context = chat, sampling, capacity, max_context
        self.opens_thinking = chat.opens_thinking
        self._in_flight: dict[int, Request] = {}
        self._overflowed: list[int] = []

    def submit(
        self, key: int, messages: list[Message], seed: int, previous: Reply | None = None, tools: Tools = None
    ) -> None:
        context, room = self.chat.context(messages, previous, tools), self.sampling.max_tokens
        if self.max_context is not None:
            room = min(room, self.max_context - len(context.ids))
        if room <= 0:
            self._overflowed.append(key)
        else:
            self._in_flight[key] = Request(key, context, room, seed)
            self._start(self._in_flight[key])

    def collect(self) -> list[tuple[int, Reply | None]]:
        if self._overflowed:
            return [(self._overflowed.pop(0), None)]
        return [
            (key, self.chat.reply(self._in_flight.pop(key).context, sampled, logprobs))
            for key, sampled, logprobs in self._work()
        ]

    def describe(self) -> dict[str, Any]:
        return {
            "model": self.chat.model,
            "batch_size": self.capacity,
            "max_context": self.max_context,
            "chat_template": bool(self.chat.template),
        }

    def _start(self, request: Request) -> None:
        pass

    @abstractmethod
    def _work(self) -> list[tuple[int, list[int], list[float]]]:
        """Sample for a while. For each reply that has ended: its key, ids and log-probabilities."""
