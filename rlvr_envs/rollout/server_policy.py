"""Sample from an OpenAI-compatible server, with concurrent requests."""

import os
from collections.abc import Callable
from typing import Any

from rlvr_envs.rollout.calls_in_flight import CallsInFlight
from rlvr_envs.rollout.options import CONCURRENCY, ServerOptions
from rlvr_envs.rollout.policy import Arrival, Message, Policy, Reply, Sampling, Sent, Tools, user_message
from rlvr_envs.rollout.remote.asking import Asker
from rlvr_envs.rollout.remote.connection import Connection
from rlvr_envs.rollout.remote.engines import end_of_prompt, lists_an_engine
from rlvr_envs.rollout.remote.fields import Fields
from rlvr_envs.rollout.remote.reasoning import ReasoningWatch


class ServerPolicy(Policy):
    def __init__(
        self, model: str, sampling: Sampling, server: ServerOptions, thinking: bool | None, tell: Callable[[str], None]
    ) -> None:
        """`thinking` is whether the chat template opens the reasoning, if the user has said.

        `tell` is told of each way in which the requests differ from what was asked for.
        """
        self.name, self.sampling, self.server, self._thinking = model, sampling, server, thinking
        self.capacity = server.concurrency or CONCURRENCY
        api_key = os.environ.get(server.api_key_env, "").strip()
        self._connection = Connection(server.base_url or "", api_key, server.timeout, self.capacity)
        self._fields = Fields(model, sampling, server.extra_body, tell)
        self._asker = Asker(self._connection, self._fields, server.retries, server.image_check)
        self._calls = CallsInFlight()
        self._watch = ReasoningWatch(tell)
        self._held: list[tuple[int, Reply]] = []
        if lists_an_engine(self._connection):
            self._fields.override_checkpoint_defaults()
            if ending := end_of_prompt(self._connection, self._fields.body([user_message("Hi")], 0, None)):
                self._watch.see_prompt(ending)

    def submit(
        self, key: int, messages: list[Message], seed: int, previous: Reply | None = None, tools: Tools = None
    ) -> None:
        self._calls.start(key, lambda: self._asker.ask(messages, seed, tools))

    def collect(self) -> list[Arrival]:
        arrivals = self._calls.collect()
        return self._with_reasoning_settled(arrivals) if arrivals and self._thinking is None else arrivals

    def describe(self) -> dict[str, Any]:
        url, extra_body = self._connection.shown_url, self.server.extra_body
        return {"engine": "server", "model": self.name, "url": url, "extra_body": extra_body}

    def sent(self) -> Sent:
        return self._fields.sent()

    def close(self) -> None:
        self._asker.stopped.set()
        self._connection.close()

    def _with_reasoning_settled(self, arrivals: list[Arrival]) -> list[Arrival]:
        """A cut-off reply that could be reasoning waits for as long as a request in flight may show whether it is."""
        ready: list[Arrival] = [(key, outcome) for key, outcome in arrivals if not isinstance(outcome, Reply)]
        replies = [(key, outcome) for key, outcome in arrivals if isinstance(outcome, Reply)]
        for _, reply in replies:
            self._watch.see(reply)
        replies, self._held = self._held + replies, []
        for key, reply in replies:
            if self._calls.count and self._watch.must_wait(reply):
                self._held.append((key, reply))
            else:
                ready.append((key, self._watch.settled(reply)))
        return ready
