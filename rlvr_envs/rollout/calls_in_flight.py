"""Slow calls, each in a thread of its own."""

import threading
from collections.abc import Callable
from contextlib import suppress
from contextvars import copy_context
from queue import Empty, SimpleQueue

from rlvr_envs.rollout.policy import Arrival, Reply, RequestFailed


class CallsInFlight:
    """They run in daemon threads and not in a pool, so that Ctrl-C does not wait for them."""

    def __init__(self) -> None:
        self.count = 0
        self._ended: SimpleQueue[Arrival | BaseException] = SimpleQueue()

    def start(self, key: int, call: Callable[[], Reply | RequestFailed | None], in_this_thread: bool = False) -> None:
        def work() -> None:
            try:
                self._ended.put((key, call()))
            except BaseException as error:
                self._ended.put(error)

        self.count += 1
        if in_this_thread:
            self._ended.put((key, call()))
        else:
            threading.Thread(target=copy_context().run, args=(work,), daemon=True).start()

    def collect(self) -> list[Arrival]:
        """Wait a moment for the first to end. What a call raised is raised here."""
        arrivals: list[Arrival] = []
        with suppress(Empty):
            while True:
                ended = self._ended.get(block=not arrivals, timeout=0.01)
                self.count -= 1
                if isinstance(ended, BaseException):
                    raise ended
                arrivals.append(ended)
        return arrivals
