"""What the operator decides. No request can change any of it."""

import ipaddress
import sqlite3
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from rlvr_envs.core.problem import Problem, runs_code, spec_of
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
class Settings:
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

    def admit(self, problem: Problem) -> Problem:
        if refused := sorted(packages_of(problem) - self.packages - {"pytest"}):
            raise Refusal(422, f"problem {problem.id} asks for the package {refused[0]!r:.80}; see --allow-package")
        return problem


def why_malformed(error: Exception) -> str:
    return f"a row, a spec or a setting is not valid ({type(error).__name__}: {error})"


def packages_of(problem: Problem) -> set[str]:
    if not isinstance(problem.verifier.get("kind"), str):
        spec_of(problem)  # It says what is wrong.
    verifier = spec_of(problem).verifier if runs_code(problem) else None
    return set(verifier.distributions) if isinstance(verifier, Repository) else set()


def is_loopback(host: str) -> bool:
    try:
        return host.lower() == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False
