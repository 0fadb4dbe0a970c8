"""Keep the workers busy, and keep what they make on disk until the dataset is whole."""

import uuid
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from functools import cached_property
from pathlib import Path

from rlvr_envs.export.chunks import Candidate, Job, candidates_in
from rlvr_envs.export.engines import Engine, Outcome
from rlvr_envs.export.plan import Chunk
from rlvr_verifiers.errors import RlvrError

_MOST_LOSSES = 5


class Feed:
    """A chunk's file is named after all that it depends on, so a changed command never reads a stale one."""

    def __init__(self, job: Job, folder: Path, start_engine: Callable[[], Engine]) -> None:
        self._job, self._folder, self._start_engine = job, folder, start_engine
        self._fingerprints = job.fingerprints()
        self._upcoming: deque[Chunk] = deque()
        self._running: dict[Future[Outcome], Chunk] = {}
        self._errors: dict[Chunk, RlvrError] = {}
        self._losses: Counter[Chunk] = Counter()
        folder.mkdir(parents=True, exist_ok=True)

    @cached_property
    def _engine(self) -> Engine:
        return self._start_engine()

    def has(self, chunk: Chunk) -> bool:
        return self._path(chunk).exists()

    def expect(self, chunks: Iterable[Chunk]) -> None:
        self._upcoming += chunks

    def fill(self, chunks: list[Chunk]) -> Iterator[Chunk]:
        self.expect(chunks)
        for chunk in chunks:
            self._await(chunk)
            yield chunk

    def get(self, chunk: Chunk) -> list[Candidate]:
        self._await(chunk)
        while (candidates := candidates_in(self._path(chunk).read_bytes())) is None:
            self._path(chunk).unlink()
            self._lose(chunk)
            self._await(chunk)
        return candidates

    def close(self) -> None:
        if "_engine" in vars(self):
            self._engine.close()

    def _path(self, chunk: Chunk) -> Path:
        return self._folder / f"{self._fingerprints[chunk.share]}-{chunk.start}-{chunk.stop}"

    def _await(self, chunk: Chunk) -> None:
        self._collect([future for future in self._running if future.done()])
        while not self.has(chunk):
            if chunk in self._errors:
                raise self._errors[chunk]
            if chunk not in self._running.values():
                self._running[self._engine.submit(chunk)] = chunk
            self._top_up()
            self._collect(wait(self._running, return_when=FIRST_COMPLETED).done)
        if self._running:
            self._top_up()

    def _top_up(self) -> None:
        while self._upcoming and len(self._running) < self._engine.window:
            chunk = self._upcoming.popleft()
            if not (self.has(chunk) or chunk in self._running.values()):
                self._running[self._engine.submit(chunk)] = chunk

    def _collect(self, futures: Iterable[Future[Outcome]]) -> None:
        for future in futures:
            chunk = self._running.pop(future)
            try:
                outcome = future.result()
            except self._engine.losses:
                self._lose(chunk)
                self._upcoming.appendleft(chunk)
                continue
            except self._engine.failures as error:
                last_line = str(error).strip().rpartition("\n")[2]
                outcome = RlvrError(f"a worker failed; has every node this package and its plugins? {last_line}")
            if isinstance(outcome, RlvrError):
                self._errors[chunk] = outcome
            else:
                self._store(chunk, outcome)

    def _lose(self, chunk: Chunk) -> None:
        self._losses[chunk] += 1
        if self._losses[chunk] >= _MOST_LOSSES:
            source = self._job.shares[chunk.share].source
            raise RlvrError(f"workers died {_MOST_LOSSES} times while {source} was being made; is memory short?")

    def _store(self, chunk: Chunk, data: bytes) -> None:
        scratch = self._folder / f"{uuid.uuid4().hex}.tmp"
        try:
            scratch.write_bytes(data)
            scratch.replace(self._path(chunk))
        finally:
            scratch.unlink(missing_ok=True)
