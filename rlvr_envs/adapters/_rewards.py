"""Score what a trainer hands over, here or on a `rlvr serve`."""

import os
from collections.abc import Sequence
from functools import cache

from rlvr_envs.core.problem import Problem, as_problem, peek_spec, takes_turns, with_scoring
from rlvr_envs.episodes.openings import Openings
from rlvr_envs.episodes.result import Result
from rlvr_envs.rollout.scoring import Stored, results_of
from rlvr_envs.util.terminal import warn

Attempt = tuple[Problem, str | list[str]]
_openings = Openings()
"""A process of a trainer scores one model, so what its replies show lasts from batch to batch."""


def problem_in(stored: Stored, thinking: bool | None = None) -> Problem:
    return with_scoring(as_problem(stored), thinking=thinking)


def attempt_at(problem: Problem, turns: Sequence[str]) -> Attempt:
    """As `env.step` would take it: where there are several turns, even one text is a turn, not a final state."""
    return problem, list(turns) if len(turns) != 1 or takes_turns(problem) else turns[0]


def results_for(attempts: Sequence[Attempt], url: str | None = None) -> list[Result]:
    for problem, reply in attempts:
        if isinstance(reply, list) and len(reply) == 1:
            _warn_once(
                f"A problem of {problem.env_id} takes several turns, but is scored after one. "
                "See the adapter's multi-turn play."
            )
    if url := url or os.environ.get("RLVR_SERVER_URL", "").strip():
        from rlvr_envs.client import client_for

        return client_for(url).results(attempts)
    return list(results_of(attempts))


def with_unseen_prompts(
    problems: Sequence[Problem], replies: Sequence[str], cut_off: Sequence[bool | None] | None = None
) -> list[str]:
    """For a library that does not show the rendered prompts. A problem made with `thinking` needs no inference."""
    unknown = [at for at, problem in enumerate(problems) if not peek_spec(problem).get("thinking")]
    written = _openings.as_written(
        [replies[at] for at in unknown], [cut_off[at] for at in unknown] if cut_off else None
    )
    inferred = dict(zip(unknown, written, strict=True))
    return [inferred.get(at, reply) for at, reply in enumerate(replies)]


@cache
def _warn_once(message: str) -> None:
    warn(message)
