"""Score what a trainer hands over, here or on a `rlvr serve`."""

import os
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from rlvr_envs.needs import runs_code
from rlvr_envs.problem import Problem, as_problem, with_scoring
from rlvr_envs.result import Result
from rlvr_envs.scoring import installed_entry, result_for
from rlvr_envs.terminal import warn
from rlvr_verifiers.sandbox.settings import in_parallel

Stored = Problem | Mapping[str, Any] | str
Attempt = tuple[Problem, str | list[str]]


def problem_in(stored: Stored, thinking: bool | None = None) -> Problem:
    return with_scoring(as_problem(stored), thinking=thinking)


def attempt_at(problem: Problem, turns: Sequence[str]) -> Attempt:
    """As `env.step` would take it: for a multi-turn env, even one text is a turn, not a final state."""
    entry = installed_entry(problem)
    return problem, list(turns) if len(turns) != 1 or (entry and entry.multi_turn) else turns[0]


def results_for(attempts: Sequence[Attempt], url: str | None = None) -> list[Result]:
    for problem, reply in attempts:
        if isinstance(reply, list) and len(reply) == 1:
            _warn_once(
                f"{problem.env_id} takes several turns, but is scored after one. See its adapter's multi-turn play."
            )
        note_opened_thinking(problem, reply if isinstance(reply, str) else "".join(reply[:1]))
    if url := url or os.environ.get("RLVR_SERVER_URL", "").strip():
        from rlvr_envs.server.client import client_for

        return client_for(url).results(attempts)
    is_slow = len(attempts) > 1 and any(runs_code(problem) for problem, _ in attempts)
    return list((in_parallel if is_slow else map)(lambda attempt: result_for(*attempt), attempts))


def note_opened_thinking(problem: Problem, reply: str) -> None:
    if not problem.verifier.get("thinking") and "</think>" in reply and "<think>" not in reply:
        _warn_once(
            "Replies close a <think> that the prompt opened. Make the data with thinking, or cut-off ones may score."
        )


@cache
def _warn_once(message: str) -> None:
    warn(message)
