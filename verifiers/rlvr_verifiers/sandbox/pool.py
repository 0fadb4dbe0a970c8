"""Warm workers, shared by the threads of a process."""

import atexit
import os
import resource
import sys
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from functools import lru_cache
from typing import Any

from rlvr_verifiers.errors import SandboxError
from rlvr_verifiers.sandbox import folders, packages
from rlvr_verifiers.sandbox.job import Job, Limits
from rlvr_verifiers.sandbox.settings import Settings
from rlvr_verifiers.sandbox.view import view_with
from rlvr_verifiers.sandbox.worker import DiskFull, JobKilled, Profile, Worker, WorkerDied
from rlvr_verifiers.verdict import Wrong

_IDLE_PER_SLOT = 6
_OPEN_FILES = 65_536
_LAST_ROOM = 256 << 10
"""With less than this left at a job's end, a write may have failed."""
NEEDED_ROOM = 16 << 20
"""If a job had this much, and filled it, the fault is its own."""
_view = lru_cache(view_with)
_guards_signals = ContextVar("guards_signals", default=False)


class NoSandboxError(SandboxError):
    """Its argument is why each kind failed."""

    def __str__(self) -> str:
        return (
            f"no sandbox for running code ({self.args[0]}). Install bubblewrap, or use Linux 5.13 or newer with "
            'Landlock. To run replies unconfined, pass sandbox="none" or set RLVR_SANDBOX=none'
        )


class Pool:
    def __init__(self, kind: str, settings: Settings) -> None:
        self.kind, self._settings = kind, settings
        self.slots = threading.BoundedSemaphore(settings.workers)
        """One for each reply being scored, which may take two workers."""
        self._one_alone = threading.Lock()
        self._lock = threading.RLock()  # Collecting an interpreter ends its job, in any thread at any time.
        self._idle: list[Worker] = []
        self._workers: set[Worker] = set()
        self._jobs: set[Job] = set()
        _allow_many_open_files()
        folders.sweep(settings.folder)

    @contextmanager
    def job(self, request: Mapping[str, Any], limits: Limits, readable: tuple[str, ...] = ()) -> Iterator[Job]:
        """On leaving, its processes and files are gone."""
        readable += packages.readable_for(request.get("packages", {}))
        view, guards_signals = _view(readable, self._settings.packages), _guards_signals.get()
        worker = self._take(Profile(view, limits.counts_first, guards_signals))
        job, is_sound = None, False
        try:
            self._jobs.add(job := Job(worker, limits))
            job.start(request)
            try:
                yield job
            except (Wrong, JobKilled, GeneratorExit):  # No fault of the worker's.
                job.stop()
                is_sound = True
                raise
            job.stop()
            is_sound = True
        finally:
            if job:
                self._jobs.discard(job)
                job.close_descriptors()
            (self._give_back if is_sound else self._discard)(worker)

    @contextmanager
    def slot(self, faults: Sequence[WorkerDied]) -> Iterator[None]:
        """One in which no reply can cause the faults of the earlier tries. So if one recurs, it is the machine's."""
        with ExitStack() as stack:
            if any(isinstance(fault, JobKilled) for fault in faults):
                stack.callback(_guards_signals.reset, _guards_signals.set(True))
            if not all(isinstance(fault, JobKilled) for fault in faults):
                self.close_idle()  # Whatever killed one may have killed them all.
                # It takes every slot, since another reply may be what fills the disk.
                stack.enter_context(self._one_alone)
                for _ in range(self._settings.workers - 1):
                    stack.enter_context(self.slots)
            with self.slots:
                yield

    def _give_back(self, worker: Worker) -> None:
        """Raises `DiskFull` if the job had too little room, since programs fail for that in any way, or silently."""
        try:
            was_full = not worker.folder.has_room(_LAST_ROOM)
            worker.folder.empty()
        except OSError:
            self._discard(worker)
            return
        if was_full and not worker.folder.has_room(NEEDED_ROOM):
            self._discard(worker)
            raise DiskFull(self._settings.folder)
        with self._lock:
            self._idle.append(worker)
            oldest = self._idle.pop(0) if len(self._idle) > _IDLE_PER_SLOT * self._settings.workers else None
        if oldest:
            self._discard(oldest)

    def close_idle(self) -> None:
        with self._lock:
            idle, self._idle = self._idle, []
        for worker in idle:
            self._discard(worker)

    def forget(self) -> None:
        """In a forked child, whose copies of the descriptors would keep jobs and workers waiting."""
        for job in self._jobs:
            job.close_descriptors()
        for worker in self._workers:
            worker.forget()

    def _take(self, profile: Profile) -> Worker:
        with self._lock:
            # Two take turns, so that one forks its next job while the other's runs.
            fitting = [idle for idle in self._idle if idle.profile == profile]
            if len(fitting) > 1 or (fitting and (fitting[0].has_news() or self._is_crowded(profile))):
                self._idle.remove(fitting[0])
                return fitting[0]
        worker = Worker(self.kind, profile, self._settings.folder, self._settings.packages)
        self._workers.add(worker)
        return worker

    def _is_crowded(self, profile: Profile) -> bool:
        return sum(worker.profile == profile for worker in list(self._workers)) > self._settings.workers

    def _discard(self, worker: Worker) -> None:
        self._workers.discard(worker)
        worker.close()


def _allow_many_open_files() -> None:
    """The usual 1,024 are too few for a large machine's workers, which inherit this limit."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = _OPEN_FILES if hard == resource.RLIM_INFINITY else min(_OPEN_FILES, hard)
    if 0 <= soft < wanted:
        with suppress(ValueError, OSError):  # macOS may refuse.
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


_pools: dict[Settings, Pool] = {}
_lock = threading.Lock()


def pool_for(settings: Settings) -> Pool:
    """Raises `SandboxError` if the sandbox does not work here."""
    with _lock:
        if settings not in _pools:
            _pools[settings] = _first_that_works(settings)
        return _pools[settings]


def _first_that_works(settings: Settings) -> Pool:
    reasons = []
    for kind in ("bubblewrap", "landlock") if settings.sandbox == "auto" else (settings.sandbox,):
        if kind != "none" and not sys.platform.startswith("linux"):
            reasons.append(f"{kind}: it needs Linux")
            continue
        pool = Pool(kind, settings)
        try:
            with pool.job({"script": "", "files": {}}, Limits()) as job:
                outcome = job.finish()
        except DiskFull as reason:
            raise SandboxError(str(reason)) from None
        except WorkerDied as reason:
            reasons.append(f"{kind}: {reason}")
            continue
        if outcome.succeeded:
            return pool
        pool.close_idle()
        reasons.append(f"{kind}: an empty program failed ({outcome.stderr.strip()[-200:] or outcome.code})")
    raise NoSandboxError("; ".join(reasons))


@atexit.register
def close_pools() -> None:
    """Busy workers go on, and end with this process."""
    for pool in list(_pools.values()):
        pool.close_idle()


def _forget_pools() -> None:
    global _lock
    _lock = threading.Lock()
    for pool in _pools.values():
        pool.forget()
    _pools.clear()


os.register_at_fork(after_in_child=_forget_pools)
