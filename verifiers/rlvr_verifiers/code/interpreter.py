"""A sandboxed Python whose state lasts from one run to the next."""

import weakref
from contextlib import ExitStack, suppress

from rlvr_verifiers.code import failures
from rlvr_verifiers.sandbox import packages
from rlvr_verifiers.sandbox.job import Job, Limits
from rlvr_verifiers.sandbox.pool import Pool
from rlvr_verifiers.sandbox.running import in_sandbox, service
from rlvr_verifiers.sandbox.worker import WorkerDied
from rlvr_verifiers.verdict import Exhausted

_MAX_OUTPUT = 1 << 16


class Interpreter:
    """Between runs it is frozen, and holds a worker but no slot."""

    def __init__(self, limits: Limits) -> None:
        self._limits, self._stack = limits, ExitStack()
        self._job: Job | None = None
        self._has_lost_state = False
        weakref.finalize(self, _end, self._stack)

    def run(self, code: str) -> str:
        return in_sandbox(lambda pool: self._run(pool, code))

    def close(self) -> None:
        self._job, self._has_lost_state = None, False
        _end(self._stack)

    def _run(self, pool: Pool, code: str) -> str:
        notice = "The interpreter was restarted, so earlier variables are gone.\n" * self._has_lost_state
        request = service("interpret") | {"packages": packages.for_interpreter()}
        try:
            job = self._job = self._job or self._stack.enter_context(pool.job(request, self._limits))
            job.renew()
            job.send(code.encode(errors="replace"))
            # Read as bytes: the code can write to the channel, and decoding its values could be made slow.
            if (output := job.receive(_MAX_OUTPUT)).startswith(b">"):
                job.pause()
                self._has_lost_state = False
                return notice + output[1:].decode(errors="replace").rstrip()
            failure = failures.limit_of(job.fell_silent(), self._limits)
        except WorkerDied:
            had_state = self._job is not None
            self.close()
            self._has_lost_state = had_state
            raise
        self.close()
        raise Exhausted(
            f"Stopped: {failure.reason if failure else 'the interpreter ended'}. Its variables and files are gone."
        )


def _end(stack: ExitStack) -> None:
    with suppress(WorkerDied):
        stack.close()
