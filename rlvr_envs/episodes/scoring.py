"""Score replies to a stored problem."""

from collections.abc import Mapping, Sequence
from typing import Any, cast

import gymnasium as gym

from rlvr_envs.core.problem import Problem, as_problem, naming, spec_of
from rlvr_envs.core.registry import find, installed
from rlvr_envs.core.tools.calls import has_calls
from rlvr_envs.episodes.episode import Episode, begin
from rlvr_envs.episodes.result import Result
from rlvr_verifiers.errors import UsageError
from rlvr_verifiers.sandbox.settings import SandboxName, using
from rlvr_verifiers.scoring import judge_reply
from rlvr_verifiers.verdict import Verdict


def verdict_for(
    problem_or_row: Problem | Mapping[str, Any], reply: str | Sequence[Any], *, sandbox: SandboxName | None = None
) -> Verdict:
    """What `rlvr_envs.score` gives, for the layers below the wrappers. A problem with wrappers is refused."""
    with using(sandbox):
        judged = _judge(as_problem(problem_or_row), reply)
        return judged if isinstance(judged, Verdict) else cast(Verdict, judged.settle().verdict)


def bare_result(problem: Problem, reply: str | Sequence[Any]) -> Result:
    """As `verdict_for`, with the turns and the parts of the reward."""
    judged = _judge(problem, reply)
    return Result.of_verdict(judged) if isinstance(judged, Verdict) else Result.of_episode(judged)


def has_tools(problem: Problem) -> bool:
    # Looking up an id that is not installed would search for similar ones, on every call of `score`.
    entry = installed(problem.env_id) if problem.env_id in gym.registry else None
    return entry is not None and entry.has_tools


def _judge(problem: Problem, reply: str | Sequence[Any]) -> Verdict | Episode:
    if isinstance(reply, list | tuple):
        return _replay(problem, reply)
    if isinstance(reply, str) and has_tools(problem) and has_calls(reply):
        return _replay(problem, [reply])
    spec = spec_of(problem)
    with naming(problem):
        return judge_reply(spec, reply)  # type: ignore[arg-type]


def _replay(problem: Problem, reply: Sequence[Any]) -> Episode:
    if not find(problem.env_id).multi_turn and len(reply) > 1:
        raise UsageError(f"problem {problem.id} takes one reply, not a list of {len(reply)}")
    episode = begin(problem)
    for turn in reply:
        if episode.verdict is None:
            episode.step(turn)
    return episode
