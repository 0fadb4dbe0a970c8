"""Store each reply as it arrives, so that no reply is paid for twice."""

from collections import Counter, deque
from collections.abc import Callable, Mapping, Sequence
from math import inf
from threading import Event
from time import monotonic
from typing import Any

from rlvr_envs.rollout.policy import Arrival, Message, Policy, PolicyError, Reply, RequestFailed, Tools

MAX_FAILURES_IN_A_ROW = 10
Turn = tuple[int, int]
"""An episode's index, and how many replies came before in it."""


class JournaledPolicy(Policy):
    """Answers from the stored replies where it can, and stops the run when the model seems to be gone."""

    def __init__(
        self, policy: Policy, stored: Mapping[Turn, Reply], store: Callable[[Turn, Reply], None], stop: Event
    ) -> None:
        self.policy, self._stored, self._store, self._stop = policy, dict(stored), store, stop
        self.capacity, self.patience, self.opens_thinking = policy.capacity, policy.patience, policy.opens_thinking
        self._turns = Counter[int]()
        self._asked: dict[int, Turn] = {}
        self._ready: list[Arrival] = []
        self._arrived = deque[Arrival]()
        self._failures = 0
        self.first_cause: Exception | None = None

    def submit(
        self, key: int, messages: list[Message], seed: int, previous: Reply | None = None, tools: Tools = None
    ) -> None:
        turn = key, self._turns[key]
        self._turns[key] += 1
        if turn in self._stored:
            self._ready.append((key, self._stored.pop(turn)))
        else:
            self._asked[key] = turn
            self.policy.submit(key, messages, seed, previous, tools)

    def collect(self) -> Sequence[Arrival]:
        if self._stop.is_set():
            raise KeyboardInterrupt
        if self._ready:
            ready, self._ready = self._ready, []
            return ready
        for _, result in (arrivals := self._collect()):
            if not isinstance(result, RequestFailed):
                self._failures = 0
                continue
            self._failures += 1
            self.first_cause = self.first_cause or result.cause
            if result.is_lasting or self._failures >= MAX_FAILURES_IN_A_ROW:
                self.drain()
                count = "" if result.is_lasting else f"{self._failures} requests in a row failed; "
                raise PolicyError(count + result.reason) from result.cause
        return arrivals

    def drain(self, seconds: float = inf) -> None:
        """Wait for the replies in flight, which are paid for already."""
        deadline = monotonic() + seconds
        self._store_arrived()
        while self._asked and monotonic() < deadline:
            self._collect()

    def describe(self) -> dict[str, Any]:
        return self.policy.describe()

    def _collect(self) -> Sequence[Arrival]:
        self._arrived.extend(arrivals := self.policy.collect())
        self._store_arrived()
        return arrivals

    def _store_arrived(self) -> None:
        """Ctrl-C may come at any point. A second call then does the rest, and at worst stores one reply twice."""
        while self._arrived:
            key, result = self._arrived[0]
            if isinstance(result, Reply) and key in self._asked:
                self._store(self._asked[key], result)
            self._asked.pop(key, None)
            self._arrived.popleft()
