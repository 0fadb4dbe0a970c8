"""Paired differences between two evaluations."""

from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import Any, NamedTuple

from rlvr_envs.data.layout import question_key
from rlvr_envs.evaluation.estimates import interval, iqm_difference
from rlvr_envs.evaluation.stored import Evaluation, differences
from rlvr_envs.evaluation.summary import grouped
from rlvr_envs.registry import DATASET
from rlvr_verifiers.errors import UsageError

FORMAT_VERSION = 1


class _Pair(NamedTuple):
    env_id: str
    difficulty: int
    a: float
    b: float


def compare(a: Evaluation, b: Evaluation) -> dict[str, Any]:
    """B minus A, on the problems that both have played."""
    first, second = _accuracies(a), _accuracies(b)
    pairs = [
        _Pair(a.problems[key[0]].env_id, a.problems[key[0]].difficulty, accuracy, second[key])
        for key, accuracy in first.items()
        if key in second
    ]
    if not pairs:
        raise UsageError("the runs share no problem; evaluate both on the same --suite, or the same envs and --seed")
    envs = grouped(pairs, lambda pair: pair.env_id)
    return {
        "models": [run.header.settings.get("model") for run in (a, b)],
        "overall": _figures(pairs),
        "iqm": iqm_difference([[(pair.a, pair.b) for pair in group] for _, group in envs]) if len(envs) > 1 else None,
        "by_env": [{"env_id": env_id, **_figures(group)} for env_id, group in envs],
        "by_level": [
            {"env_id": env_id, "difficulty": level, **_figures(group)}
            for (env_id, level), group in grouped(pairs, lambda pair: (pair.env_id, pair.difficulty))
        ],
        "warnings": list(_warnings(a, b, len(first) - len(pairs), len(second) - len(pairs))),
    }


def _accuracies(run: Evaluation) -> dict[tuple[str, str], float]:
    """Two people's files may use one id for different questions."""
    accuracies = {}
    for problem_id, records in grouped(run.records, lambda record: record["id"]):
        problem = run.problems[problem_id]
        question = question_key(problem.question) if problem.env_id == DATASET else ""
        accuracies[problem_id, question] = fmean(record["correct"] for record in records)
    return accuracies


def _figures(pairs: Sequence[_Pair]) -> dict[str, Any]:
    changes = [pair.b - pair.a for pair in pairs]
    return {
        "problems": len(pairs),
        "a": fmean(pair.a for pair in pairs),
        "b": fmean(pair.b for pair in pairs),
        "difference": fmean(changes),
        "interval": interval([(change, 1) for change in changes], lowest=-1),
        "better": sum(change > 0 for change in changes),
        "worse": sum(change < 0 for change in changes),
    }


def _warnings(a: Evaluation, b: Evaluation, only_a: int, only_b: int) -> Iterator[str]:
    first, second = (run.header.settings | {"rlvr_version": run.header.rlvr_version} for run in (a, b))
    for name, (one, other) in differences(first, second).items():
        if name != "model":
            yield f"{name} differs: {one!r:.200} in A, and {other!r:.200} in B."
    for name, run, unpaired in (("A", a, only_a), ("B", b, only_b)):
        if unpaired:
            yield f"{unpaired:,} of the problems of {name} are not in the other run, and are left out."
        if failed := len(run.header.failed):
            yield f"{name} lacks {failed:,} of its episodes, whose requests failed."
