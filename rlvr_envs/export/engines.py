"""Where chunks are made: in this process, in local workers or on Ray."""

import multiprocessing
import os
import signal
import threading
from abc import ABC, abstractmethod
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool

from rlvr_envs.export.chunks import Job
from rlvr_envs.export.plan import Chunk
from rlvr_verifiers.errors import RlvrError

Outcome = bytes | RlvrError
"""An error travels as a value, so that no engine wraps a traceback around its message."""
_CHUNKS_FOR_EACH_WORKER = 4


class Engine(ABC):
    losses: tuple[type[BaseException], ...] = ()
    """What a future raises when its worker has died."""
    failures: tuple[type[BaseException], ...] = ()
    """What it raises when a worker cannot do the job at all."""

    @property
    def window(self) -> int:
        """How many chunks to keep in flight."""
        return 1

    @abstractmethod
    def submit(self, chunk: Chunk) -> Future[Outcome]: ...

    def close(self) -> None:  # noqa: B027
        pass


def outcome_of(job: Job, chunk: Chunk) -> Outcome:
    try:
        return job.make(chunk)
    except RlvrError as error:
        return RlvrError(str(error))


def engine_for(job: Job, workers: int, ray: bool) -> Engine:
    if ray:
        from rlvr_envs.export.cluster import RayEngine

        return RayEngine(job)
    return _Inline(job) if workers == 1 else _Processes(job, workers)


class _Inline(Engine):
    def __init__(self, job: Job) -> None:
        self._job = job

    def submit(self, chunk: Chunk) -> Future[Outcome]:
        future: Future[Outcome] = Future()
        future.set_result(outcome_of(self._job, chunk))
        return future


class _Processes(Engine):
    losses = (BrokenProcessPool,)

    def __init__(self, job: Job, workers: int) -> None:
        self._job, self._workers = job.for_workers(), workers
        self._others = set(multiprocessing.active_children())
        self._pool = self._new_pool()

    @property
    def window(self) -> int:
        return _CHUNKS_FOR_EACH_WORKER * self._workers

    def submit(self, chunk: Chunk) -> Future[Outcome]:
        try:
            return self._pool.submit(_work, chunk)
        except BrokenProcessPool:
            self.close()
            self._pool = self._new_pool()
            return self._pool.submit(_work, chunk)

    def close(self) -> None:
        # A worker may be minutes from the end of a chunk that is no longer needed.
        for worker in set(multiprocessing.active_children()) - self._others:
            worker.kill()
        self._pool.shutdown(cancel_futures=True)

    def _new_pool(self) -> ProcessPoolExecutor:
        return ProcessPoolExecutor(self._workers, multiprocessing.get_context("spawn"), _start_worker, (self._job,))


_jobs: list[Job] = []


def _start_worker(job: Job) -> None:
    _jobs.append(job)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _work(chunk: Chunk) -> Outcome:
    return outcome_of(_jobs[0], chunk)
