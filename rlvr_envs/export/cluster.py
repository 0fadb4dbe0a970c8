"""Make chunks on a Ray cluster. Its nodes need the package, and no shared disk."""

import logging
import os
import sys
import time
import uuid
from concurrent.futures import Future
from contextlib import redirect_stdout
from typing import Any

import ray

from rlvr_envs.export.chunks import Job
from rlvr_envs.export.engines import Engine, Outcome, outcome_of
from rlvr_envs.export.plan import Chunk
from rlvr_envs.util.terminal import warn
from rlvr_envs.util.version import __version__
from rlvr_verifiers.errors import RlvrError

_PASSED_ON = ("RLVR_PLUGINS", "RLVR_SANDBOX")
_CHUNKS_FOR_EACH_CPU = 4
_jobs: dict[str, Job] = {}
"""In a worker, so that the job is fetched and its indexes are built only once."""


class RayEngine(Engine):
    losses = (ray.exceptions.WorkerCrashedError, ray.exceptions.NodeDiedError, ray.exceptions.ObjectLostError)
    failures = (ray.exceptions.RayError,)

    def __init__(self, job: Job) -> None:
        self._is_ours = not ray.is_initialized()
        if self._is_ours:
            _connect()
        self._name, self._job = uuid.uuid4().hex, ray.put(job.for_workers())
        variables = {name: os.environ[name] for name in _PASSED_ON if name in os.environ}
        self._work = ray.remote(num_cpus=1, **({"runtime_env": {"env_vars": variables}} if variables else {}))(_work)
        if not ray.cluster_resources().get("CPU"):
            warn("The Ray cluster has no CPUs yet. Waiting for some.")
        self._cpus, self._counted_at = 1, float("-inf")

    @property
    def window(self) -> int:
        """It follows a cluster that grows or shrinks."""
        if time.monotonic() - self._counted_at > 5:
            self._cpus, self._counted_at = int(ray.cluster_resources().get("CPU", 1)), time.monotonic()
        return _CHUNKS_FOR_EACH_CPU * max(1, self._cpus)

    def submit(self, chunk: Chunk) -> Future[Outcome]:
        # In a list, the reference is passed as it is.
        future: Future[Outcome] = self._work.remote(self._name, [self._job], chunk).future()
        return future

    def close(self) -> None:
        if self._is_ours:
            ray.shutdown()


def _connect() -> None:
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")  # For a cluster that this call starts.
    try:
        with redirect_stdout(sys.stderr):
            ray.init(include_dashboard=False, log_to_driver=False, logging_level=logging.ERROR)
    except (ConnectionError, ValueError, RuntimeError) as error:
        raise RlvrError(f"cannot connect to Ray: {error}") from error


def _work(name: str, reference: list[Any], chunk: Chunk) -> Outcome:
    if name not in _jobs:
        _jobs.clear()
        _jobs[name] = ray.get(reference[0])
    if _jobs[name].version != __version__:
        return RlvrError(f"a Ray node has rlvr-envs {__version__}, but this machine has {_jobs[name].version}")
    return outcome_of(_jobs[name], chunk)
