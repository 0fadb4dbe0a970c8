"""Work on an env in a fresh interpreter. A task that a script or a notebook defines is sent along."""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from threading import Lock
from typing import Any, TypeVar

import gymnasium as gym
from gymnasium.vector.utils import CloudpickleWrapper

from rlvr_envs.core.registry import Entry, find, register
from rlvr_verifiers.errors import RlvrError
from rlvr_verifiers.verifier import Verifier

T = TypeVar("T")


class ProcessError(RlvrError):
    """A fresh process gave no result. `errors` is what it wrote to its standard error."""

    def __init__(self, message: str, errors: str = "") -> None:
        super().__init__(message)
        self.errors = errors


class CannotSend(ProcessError):
    """A task cannot be pickled."""


class FreshProcesses:
    """Unlike multiprocessing, these never run the user's script again. Several threads may call at once."""

    def __init__(self) -> None:
        self._started: list[subprocess.Popen[bytes]] = []
        self._is_closed = False
        self._lock = Lock()

    def call(self, env_id: str, work: Callable[[], T], environment: Mapping[str, str] = {}) -> T:
        """What `work` returns in a new process that knows the env."""
        entry = find(env_id)
        entry = entry._replace(task=entry.task_class(), world=entry.world_class())
        for checker in _users_checkers():
            with suppress(AttributeError):
                del checker.__msgspec_cache__  # It cannot be pickled, and msgspec makes it again.
        try:
            job = pickle.dumps(CloudpickleWrapper(partial(_with_env, entry, work)))
        except (pickle.PicklingError, TypeError) as error:
            raise CannotSend(f"{env_id} cannot be sent to another process ({error}); put it in a module") from error
        variables = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path)), **environment}
        pipe = subprocess.PIPE
        with self._lock:
            if self._is_closed:
                raise ProcessError(f"the work on {env_id} was stopped before it began")
            child = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__], env=variables, stdin=pipe, stdout=pipe, stderr=pipe
            )
            self._started.append(child)
        answer, errors = child.communicate(job)
        if child.returncode or not answer:
            written = errors.decode(errors="replace")
            reason = written.strip().rpartition("\n")[2] if child.returncode == 1 else ""
            message = f"a fresh process failed on {env_id}: {reason or f'exit status {child.returncode}'}"
            raise ProcessError(message, written)
        result: T = pickle.loads(answer)  # noqa: S301
        return result

    def close(self) -> None:
        """End those that still run, as after Ctrl-C, and start no more."""
        with self._lock:
            self._is_closed = True
        for child in self._started:
            child.kill()
            child.wait()


def _with_env(entry: Entry, work: Callable[[], Any]) -> Any:
    if entry.env_id not in gym.registry:
        register(entry.env_id, entry.task, family=entry.family, world=entry.world)
        # A class that is sent by value gets its `kind` only after the hook that registers it has run.
        for checker in _users_checkers():
            checker.__init_subclass__()
    return work()


def _users_checkers(base: Any = Verifier) -> Iterator[Any]:
    for checker in base.__subclasses__():
        if not checker.__module__.startswith("rlvr_verifiers."):
            yield checker
        yield from _users_checkers(checker)


if __name__ == "__main__":
    with os.fdopen(os.dup(sys.stdout.fileno()), "wb") as answers:
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # A task may print.
        pickle.dump(pickle.load(sys.stdin.buffer)(), answers)  # noqa: S301
