"""Let a Python function play the model's part."""

import asyncio
import os
import re
import threading
import traceback
from collections.abc import Awaitable, Callable, Mapping
from concurrent.futures import Future
from contextlib import suppress
from copy import deepcopy
from functools import cache, partial
from inspect import isawaitable, iscoroutinefunction
from typing import Any

from rlvr_envs.rollout.calls_in_flight import CallsInFlight
from rlvr_envs.rollout.options import CONCURRENCY
from rlvr_envs.rollout.policy import Arrival, Message, Policy, Reply, RequestFailed, Tools
from rlvr_envs.rollout.remote.completions import NoReply, reply_in

ModelFunction = Callable[..., Any]
"""Takes chat messages, and gives the reply's text, an assistant message or a chat completion. It may be async."""
_OF_ANOTHER_LOOP = re.compile(r"different (event )?loop|Event loop is closed")
_TRIES_PAST_STALE_CONNECTIONS = 3
_making_the_loop = threading.Lock()


class CallablePolicy(Policy):
    """A plain function may not be thread-safe, so by default it is called in the caller's thread, one call at a time.

    Coroutines run on `loop`, or else on a loop of ours in another thread.
    """

    def __init__(
        self,
        function: ModelFunction,
        concurrency: int | None,
        timeout: float,
        loop: asyncio.AbstractEventLoop | None = None,
    ) -> None:
        self._function, self._timeout, self._loop = function, timeout, loop
        self._named = function.func if isinstance(function, partial) else function
        is_async = iscoroutinefunction(self._named) or iscoroutinefunction(type(self._named).__call__)
        self.capacity = concurrency or (CONCURRENCY if is_async else 1)
        self._calls = CallsInFlight()
        self._awaited: set[Future[Any]] = set()
        self._is_closed = False

    def submit(
        self, key: int, messages: list[Message], seed: int, previous: Reply | None = None, tools: Tools = None
    ) -> None:
        self._calls.start(key, partial(self._ask, messages, tools), in_this_thread=self.capacity == 1)

    def collect(self) -> list[Arrival]:
        return self._calls.collect()

    def describe(self) -> dict[str, Any]:
        # Not its repr, which may show a key.
        return {"engine": "callable", "model": str(getattr(self._named, "__name__", type(self._named).__name__))}

    def close(self) -> None:
        self._is_closed = True
        for future in list(self._awaited):
            future.cancel()

    def _ask(
        self, messages: list[Message], tools: Tools, tries: int = _TRIES_PAST_STALE_CONNECTIONS
    ) -> Reply | RequestFailed:
        try:
            returned = self._function(deepcopy(messages), **({"tools": deepcopy(tools)} if tools else {}))
            return _reply_from(self._wait_for(returned) if isawaitable(returned) else returned)
        except NoReply as error:
            return RequestFailed(str(error))
        except Exception as error:
            reason = f"the model raised {traceback.format_exception_only(error)[0].strip():.500}"
            if not _OF_ANOTHER_LOOP.search(reason):
                return RequestFailed(reason, cause=error)
            # A client that was tried on another loop has a connection from there, which it drops on this error.
            if tries > 1:
                return self._ask(messages, tools, tries - 1)
            return RequestFailed(f"{reason}; to run it on your own loop, use `await evaluate_async(...)`", cause=error)

    def _wait_for(self, awaitable: Awaitable[Any]) -> Any:
        with _making_the_loop:
            loop = self._loop or _own_loop(os.getpid())
        future = asyncio.run_coroutine_threadsafe(self._in_time(awaitable), loop)
        self._awaited.add(future)
        if self._is_closed:  # Ctrl-C came before this call was listed.
            future.cancel()
        returned = future.result()
        self._awaited.discard(future)
        if isinstance(returned, BaseException):
            raise returned
        return returned

    async def _in_time(self, awaitable: Awaitable[Any]) -> Any:
        try:
            async with asyncio.timeout(self._timeout) as limit:
                return await awaitable
        except (Exception, KeyboardInterrupt, SystemExit) as error:  # Raised here, the last two would end the loop.
            return (
                NoReply(f"the model gave no reply within the timeout of {self._timeout:g} s")
                if limit.expired()
                else error
            )


@cache
def _own_loop(process_id: int) -> asyncio.AbstractEventLoop:
    """It is never closed, since an async client keeps connections on it from one evaluation to the next.

    A forked process lacks its thread, and so gets a loop of its own.
    """
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="rlvr-event-loop", daemon=True).start()
    return loop


def _reply_from(returned: Any) -> Reply:
    if isinstance(returned, str):
        return Reply(str.__str__(returned))
    value = returned.model_dump(mode="json") if hasattr(returned, "model_dump") else returned
    if isinstance(value, Mapping):
        with suppress(NoReply):
            if "choices" in value:
                return reply_in(deepcopy(value))
            has_text = isinstance(value.get("content"), str | list)
            if value.get("role") in ("assistant", None) and (has_text or value.get("tool_calls")):
                return reply_in({"choices": [{"message": deepcopy(value), "finish_reason": "stop"}]})
    raise NoReply(f"the model must return a text or an assistant message, but it returned {returned!r:.200}")
