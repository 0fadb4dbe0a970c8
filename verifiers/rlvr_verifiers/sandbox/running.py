"""The way into the sandbox."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

from rlvr_verifiers.errors import SandboxError
from rlvr_verifiers.sandbox.job import Limits, Outcome
from rlvr_verifiers.sandbox.pool import Pool, pool_for
from rlvr_verifiers.sandbox.settings import current
from rlvr_verifiers.sandbox.worker import WorkerDied

T = TypeVar("T")


def in_sandbox(work: Callable[[Pool], T]) -> T:
    """Wait for a free slot, then do the work. If the machine fails it, it is done once more."""
    pool = pool_for(current())
    faults: list[WorkerDied] = []
    while True:
        try:
            with pool.slot(faults):
                return work(pool)
        except WorkerDied as fault:
            if type(fault) in map(type, faults):
                raise SandboxError(f"a {pool.kind} worker failed twice: {fault}") from None
            faults.append(fault)


def script(source: str, files: Mapping[str, bytes] | None = None) -> dict[str, Any]:
    """A request to run Python in the warm interpreter."""
    return {"script": source, "files": dict(files or {})}


def command(arguments: Sequence[str], files: Mapping[str, bytes]) -> dict[str, Any]:
    """A request to run a program, named by its path."""
    return {"command": list(arguments), "files": dict(files)}


def service(name: str, /, **arguments: Any) -> dict[str, Any]:
    """A request to run one of the worker's own functions, which reports over its channel."""
    return {"service": name, "arguments": arguments}


def run(request: Mapping[str, Any], limits: Limits, stdin: bytes = b"", readable: tuple[str, ...] = ()) -> Outcome:
    def work(pool: Pool) -> Outcome:
        with pool.job({**request, "stdin": stdin}, limits, readable) as job:
            return job.finish()

    return in_sandbox(work)


def ask(request: Mapping[str, Any], limits: Limits) -> tuple[str, Any]:
    """A service's one report."""

    def work(pool: Pool) -> tuple[str, Any]:
        with pool.job(request, limits) as job:
            return job.report()

    return in_sandbox(work)
