"""Score requests side by side, so that none waits for another's slow replies."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from time import perf_counter
from typing import Any, TypeVar

from rlvr_envs.adapters._rewards import Attempt
from rlvr_envs.core.problem import Problem, runs_code, wrappers_of
from rlvr_envs.episodes.result import Result
from rlvr_envs.episodes.scoring import has_tools
from rlvr_envs.rollout.scoring import result_for
from rlvr_envs.server.settings import MALFORMED, Refusal, ServerSettings, why_malformed
from rlvr_envs.wrappers.stack import as_answered
from rlvr_verifiers.errors import SpecError, UsageError
from rlvr_verifiers.sandbox.settings import current

T = TypeVar("T")
_QUICK_THREADS, _WAITING_THREADS, _SLICE_SECONDS = 4, 256, 0.01


class Scorer:
    """Replies that run code or play turns get threads of their own. The rest take turns in short slices."""

    def __init__(self, settings: ServerSettings) -> None:
        self._settings, self._sandbox_workers = settings, current().workers
        self._quick, self._waiting = ThreadPoolExecutor(_QUICK_THREADS), ThreadPoolExecutor(_WAITING_THREADS)

    async def results(self, read: Callable[[], list[Attempt]], has_left: Callable[[], Awaitable[bool]]) -> list[Result]:
        attempts, results, slow, quick = await _in(self._quick, self._begin, read)
        slow_left = iter(slow)

        async def work(pool: ThreadPoolExecutor, indices: Iterator[int], seconds: float) -> None:
            while await _in(pool, self._score_some, attempts, results, indices, seconds):
                if await has_left():
                    raise Refusal(499, "the client has left")

        # A request queues for no more than all sandbox workers at once, so another's reply is next in line.
        jobs = [work(self._waiting, slow_left, 0) for _ in slow[: self._sandbox_workers]]
        jobs += [work(self._quick, iter(quick), _SLICE_SECONDS)] if quick else []
        tasks = list(map(asyncio.ensure_future, jobs))
        try:
            await asyncio.gather(*tasks)
        finally:
            for task in tasks:
                task.cancel()
        return results

    def _begin(self, read: Callable[[], list[Attempt]]) -> tuple[list[Attempt], list[Any], list[int], list[int]]:
        """Reads a request and scores its first slice, which is all of most. Gives the slow and the quick ones left."""
        attempts = read()
        slow: list[int] = []
        quick: list[int] = []
        for index, (problem, reply) in enumerate(attempts):
            has_turns = isinstance(reply, list) or has_tools(problem) or "python" in self._settings.wrappers
            try:
                (slow if runs_code(self._settings.admit(problem)) or has_turns else quick).append(index)
            except (SpecError, Refusal) as error:
                raise Refusal(422, f"item {index}: {error}") from None
        results, quick_left = [None] * len(attempts), iter(quick)
        self._score_some(attempts, results, quick_left, _SLICE_SECONDS)
        return attempts, results, slow, list(quick_left)

    def _score_some(
        self, attempts: Sequence[Attempt], results: list[Any], indices: Iterator[int], seconds: float
    ) -> bool:
        """Says whether any may be left."""
        deadline = perf_counter() + seconds
        for index in indices:
            try:
                results[index] = self._result(*attempts[index])
            except (SpecError, UsageError, TypeError) as error:
                raise Refusal(422, f"item {index}: {error}") from None
            except MALFORMED as error:
                raise Refusal(422, f"item {index}: {why_malformed(error)}") from None
            if perf_counter() >= deadline:
                return True
        return False

    def _result(self, problem: Problem, reply: str | list[str]) -> Result:
        own = wrappers_of(problem)
        wrappers = {name: settings for name, settings in self._settings.wrappers.items() if name not in own}
        return result_for(as_answered(problem, wrappers), reply)


async def _in(pool: ThreadPoolExecutor, work: Callable[..., T], *arguments: Any) -> T:
    return await asyncio.get_running_loop().run_in_executor(pool, work, *arguments)
