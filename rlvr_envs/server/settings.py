"""What the operator decides. No request can change any of it."""

import ipaddress
import sqlite3
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from rlvr_envs.core.problem import Problem, runs_code, spec_of, wrappers_of
from rlvr_envs.wrappers.stack import Wrappers, default_of
from rlvr_verifiers.errors import RlvrError
from rlvr_verifiers.software.base import Repository

FORMAT_VERSION = 1
MALFORMED = (LookupError, ValueError, TypeError, AttributeError, ArithmeticError, RecursionError, sqlite3.DatabaseError)
"""What a verifier or a world raises on data of the wrong shape. A spec's nested data is not checked in advance."""


class Refusal(RlvrError):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


@dataclass(frozen=True)
class ServerSettings:
    token: str | None = field(default=None, repr=False)
    max_body_bytes: int = 64 << 20
    max_episodes: int = 1024
    idle_seconds: float = 600.0
    env_id: str | None = None
    """Played unless a reset names another."""
    defaults: Mapping[str, Any] = field(default_factory=dict)
    stored: Sequence[Problem] = ()
    packages: frozenset[str] = frozenset()
    """The installed packages that a repository in a request may ask to import."""
    wrappers: Wrappers = field(default_factory=dict)
    """For every problem, except where its row or its reset names the same wrapper."""
    tokenizers: frozenset[str] = frozenset()
    """Those that a request's `length` may name, beside the operator's own. Loading one reads or downloads files."""

    def admit(self, problem: Problem) -> Problem:
        if refused := sorted(packages_of(problem) - self.packages - {"pytest"}):
            raise Refusal(422, f"problem {problem.id} asks for the package {refused[0]!r:.80}; see --allow-package")
        self.admit_wrappers(wrappers_of(problem))
        return problem

    def admit_wrappers(self, wrappers: Mapping[str, Mapping[str, Any] | None]) -> None:
        """A request may ask for what the operator's own tables do, and the stack lets none choose the sandbox."""
        tokenizer = (wrappers.get("length") or {}).get("tokenizer")
        if tokenizer is not None and tokenizer not in (*self.tokenizers, *self._own("length", "tokenizer")):
            raise Refusal(422, f"the wrapper length asks for the tokenizer {tokenizer!r:.80}; see --allow-tokenizer")
        if (python := wrappers.get("python")) is None:
            return
        for name in ("seconds", "memory_mb"):
            most = max(self._own("python", name))
            if python.get(name, default_of("python", name)) > most:
                raise Refusal(422, f"this server gives the wrapper python at most {name}={most:g}; see --wrappers")

    def _own(self, wrapper: str, setting: str) -> list[Any]:
        """The setting's values in the operator's tables, or else its default."""
        default = default_of(wrapper, setting)
        return [table[wrapper].get(setting, default) for table in self._tables if wrapper in table] or [default]

    @cached_property
    def _tables(self) -> list[Wrappers]:
        """Many rows of a dataset have the same one."""
        tables = (self.wrappers, *map(wrappers_of, self.stored))
        return list({repr((table.get("length"), table.get("python"))): table for table in tables}.values())


def why_malformed(error: Exception) -> str:
    return f"a row, a spec or a setting is not valid ({type(error).__name__}: {error})"


def packages_of(problem: Problem) -> set[str]:
    if not isinstance(problem.verifier.get("kind"), str) or "wrappers" in problem.verifier:
        spec_of(problem)  # It says what is wrong, if anything is.
    verifier = spec_of(problem).verifier if runs_code(problem) else None
    return set(verifier.distributions) if isinstance(verifier, Repository) else set()


def is_loopback(host: str) -> bool:
    try:
        return host.lower() == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False
