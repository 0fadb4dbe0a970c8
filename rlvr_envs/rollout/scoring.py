"""`score` and `score_batch`: judge replies that were written elsewhere, under the wrappers that a problem carries."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence, Sized
from typing import TYPE_CHECKING, Any

from rlvr_envs.core.problem import Problem, as_problem, runs_code, wrappers_of
from rlvr_envs.episodes.result import Result
from rlvr_envs.episodes.scoring import bare_result, verdict_for
from rlvr_verifiers.errors import UsageError
from rlvr_verifiers.sandbox.settings import SandboxName, in_parallel, using
from rlvr_verifiers.verdict import Verdict

if TYPE_CHECKING:
    from rlvr_envs.wrappers.stack import Wrappers

Stored = Problem | Mapping[str, Any] | str
Replies = str | Sequence[Any]
"""One reply, or one for each turn."""


def score(
    problem_or_row: Stored, reply: Replies, *, sandbox: SandboxName | None = None, wrappers: "Wrappers | None" = None
) -> Verdict:
    """Judge a reply, or replay a list of replies turn by turn, ignoring any after the episode's end.

    For a multi-turn problem, one text is judged as the final state: the whole walk, the last guess, or a patch.
    A text with tool calls is played as one turn.

    Args:
        problem_or_row: A problem, or a stored row of any layout.
        reply: The model's text, or a list with its reply for each turn.
        sandbox: What confines the reply's code, in place of `RLVR_SANDBOX`.
        wrappers: Wrappers to apply beside any that the problem carries, such as `{"format": {}}`.
    """
    problem = as_problem(problem_or_row)
    if wrappers is None and not wrappers_of(problem):
        return verdict_for(problem, reply, sandbox=sandbox)
    with using(sandbox):
        return result_for(_problem(problem, wrappers), reply).verdict


def score_batch(
    problems: Iterable[Stored],
    replies: Iterable[Replies],
    *,
    sandbox: SandboxName | None = None,
    wrappers: "Wrappers | None" = None,
) -> list[Verdict]:
    """Judge each reply against the problem in the same place, as `score` does. Replies that run code run in parallel.

    Args:
        problems: Problems or stored rows, as a list, a finite `ProblemSet`, a dataset or a DataFrame. To score several
            samples of one problem, repeat it.
        replies: As many as there are problems.
        sandbox: What confines the replies' code, in place of `RLVR_SANDBOX`.
        wrappers: Wrappers to apply beside any that the problems carry.

    Returns:
        The verdicts, in the same order.
    """
    rows, answers = _listed("problems", problems), _listed("replies", replies)
    if len(rows) != len(answers):
        raise UsageError(
            f"each problem needs one reply, but there are {len(rows):,} problems and {len(answers):,} replies"
        )
    verdicts: list[Verdict] = []
    with using(sandbox):
        attempts = [(_problem(row, wrappers), answer) for row, answer in zip(rows, answers, strict=True)]
        try:
            for result in results_of(attempts):
                verdicts.append(result.verdict)
        except Exception as error:
            error.add_note(f"It is the reply at index {len(verdicts)} of the batch.")
            raise
    return verdicts


def results_of(attempts: Sequence[tuple[Problem, Replies]]) -> Iterator[Result]:
    """In order, with the turns and the parts of each reward. An error is raised when its attempt's turn comes."""
    is_slow = len(attempts) > 1 and any(runs_code(problem) for problem, _ in attempts)
    return (in_parallel if is_slow else map)(lambda attempt: result_for(*attempt), attempts)


def result_for(problem: Problem, reply: Replies) -> Result:
    """As `score`, with the turns and the parts of the reward."""
    if not wrappers_of(problem):
        return bare_result(problem, reply)
    # Imported late, here and below, since scoring a stored row must not load the generators.
    from rlvr_envs.wrappers.playthrough import wrapped_result

    return wrapped_result(problem, reply)


def _problem(stored: Stored, wrappers: "Wrappers | None") -> Problem:
    if wrappers is None:
        return as_problem(stored)
    from rlvr_envs.wrappers.stack import as_answered

    return as_answered(as_problem(stored), wrappers)


def _listed(name: str, given: Any) -> list[Any]:
    if isinstance(given, str | Mapping) or not isinstance(given, Iterable):
        is_file = name == "problems" and isinstance(given, str | os.PathLike)
        hint = "`load_problems` reads a file" if is_file else "`score` takes a single one"
        raise UsageError(f"{name} must be a list, not {type(given).__name__}; {hint}")
    if isinstance(given, Sized):
        len(given)  # An endless ProblemSet says here that it needs a count.
    items = given.to_dict("records") if hasattr(given, "iterrows") else given  # type: ignore[attr-defined]
    return [item.tolist() if hasattr(item, "tolist") and not hasattr(item, "items") else item for item in items]
