"""Score replies to a stored problem."""

from collections.abc import Mapping, Sequence
from typing import Any

from rlvr_envs.episode import begin
from rlvr_envs.problem import Problem, as_problem, naming
from rlvr_envs.registry import find
from rlvr_envs.tools.toolbox import HEADING
from rlvr_verifiers.errors import UsageError
from rlvr_verifiers.sandbox.settings import SandboxName, using
from rlvr_verifiers.scoring import judge_reply
from rlvr_verifiers.spec import Spec
from rlvr_verifiers.verdict import Verdict


def score(
    problem_or_row: Problem | Mapping[str, Any], reply: str | Sequence[Any], *, sandbox: SandboxName | None = None
) -> Verdict:
    """Judge a reply, or replay a list of replies turn by turn, ignoring any after the episode's end.

    For a multi-turn problem, one text is judged as the final state: the whole walk, the last guess, or a patch.
    A text with tool calls is played as one turn.
    """
    problem = as_problem(problem_or_row)
    with using(sandbox):
        if isinstance(reply, list | tuple):
            return _replay(problem, reply)
        if isinstance(reply, str) and HEADING in problem.prompt and "<tool_call>" in reply and _has_tools(problem):
            return _replay(problem, [reply])
        with naming(problem):
            return judge_reply(Spec.read(problem.verifier), reply)  # type: ignore[arg-type]


def _has_tools(problem: Problem) -> bool:
    try:
        return find(problem.env_id).has_tools
    except UsageError:  # A row of an env that is not installed can still be judged.
        return False


def _replay(problem: Problem, reply: Sequence[str]) -> Verdict:
    if not find(problem.env_id).multi_turn and len(reply) > 1:
        raise UsageError(f"problem {problem.id} takes one reply, not a list of {len(reply)}")
    episode = begin(problem)
    for turn in reply:
        if episode.verdict is None:
            episode.step(turn)
    return episode.settle()
