"""Paired differences between two evaluations."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product
from statistics import fmean
from typing import Any, NamedTuple

from rlvr_envs.core.problem import Problem, unwrapped, wrappers_among
from rlvr_envs.core.prompts import question_of
from rlvr_envs.core.registry import DATASET
from rlvr_envs.core.revisions import changes, revisions_of
from rlvr_envs.data.data_files import own_id
from rlvr_envs.data.layout import question_key
from rlvr_envs.evaluation.estimates import interval, iqm_difference
from rlvr_envs.evaluation.stored import Evaluation, differences
from rlvr_envs.evaluation.summary import by_level, file_of, sorted_groups
from rlvr_envs.util.formats import header
from rlvr_verifiers.errors import UsageError

FORMAT_VERSION = 1


class _Score(NamedTuple):
    problem: Problem
    file: str
    accuracy: float


class _Pair(NamedTuple):
    env_id: str
    difficulty: int
    file: str
    a: float
    b: float


def compare(a: Evaluation, b: Evaluation) -> dict[str, Any]:
    """B minus A, on the problems that both have played."""
    first, second = _scores(a), _scores(b)
    pairs = [pair for key, scores in first.items() for pair in _paired(scores, second.get(key, []))]
    revised = changes(revisions_of(a.problems.values()), revisions_of(b.problems.values()), "in A", "in B")
    if revised and not pairs:
        raise UsageError(f"the runs share no problem, since {revised}; evaluate both models with one release")
    if not pairs:
        raise UsageError("the runs share no problem; evaluate both on the same --suite, or the same envs and --seed")
    envs = sorted_groups(pairs, lambda pair: pair.env_id)
    unpaired = (sum(map(len, scores.values())) - len(pairs) for scores in (first, second))
    return {
        **header(FORMAT_VERSION),
        "models": [run.header.settings.get("model") for run in (a, b)],
        "overall": _figures(pairs),
        "iqm": iqm_difference([[(pair.a, pair.b) for pair in group] for _, group in envs]) if len(envs) > 1 else None,
        "by_env": [{"env_id": env_id, **_figures(group)} for env_id, group in envs],
        "by_level": by_level(pairs, _figures),
        "by_file": [
            {"file": file, **_figures(group), "by_level": by_level(group, _figures)}
            for file, group in sorted_groups(pairs, lambda pair: pair.file)
            if file
        ],
        "warnings": list(_warnings(a, b, revised, *unpaired)),
    }


def _scores(run: Evaluation) -> dict[tuple[str, str, int], list[_Score]]:
    """By id and question, since two files may use one id for different questions. A problem may be in several."""
    scores = defaultdict(list)
    for problem_id, records in sorted_groups(run.records, lambda record: record["id"]):
        problem, file = run.problems[problem_id], file_of(records[0])
        question = question_key(question_of(unwrapped(problem).prompt)) if problem.env_id == DATASET else ""
        accuracy = fmean(record["correct"] for record in records)
        scores[own_id(problem_id, file), question, problem.revision].append(_Score(problem, file, accuracy))
    return scores


def _paired(first: list[_Score], second: list[_Score]) -> Iterator[_Pair]:
    """The files' names count only where a problem is in several, so a file may have been renamed between the runs."""
    for a, b in product(first, second):
        if a.file == b.file or len(first) == len(second) == 1:
            yield _Pair(a.problem.env_id, a.problem.difficulty, a.file or b.file, a.accuracy, b.accuracy)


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


def _warnings(a: Evaluation, b: Evaluation, revised: str, only_a: int, only_b: int) -> Iterator[str]:
    if revised:
        yield f"Problems of different revisions are not compared: {revised}."
    first, second = (
        run.header.settings
        | {"rlvr_version": run.header.rlvr_version, "wrappers": wrappers_among(run.problems.values())}
        for run in (a, b)
    )
    for name, (one, other) in differences(first, second).items():
        if name != "model":
            yield f"{name} differs: {one!r:.200} in A, and {other!r:.200} in B."
    if a.header.sent and b.header.sent:
        for name, own, other_run in (("A", a.header.sent, b.header.sent), ("B", b.header.sent, a.header.sent)):
            yield from (f"in {name} alone: {change}" for change in own.changes if change not in other_run.changes)
    for name, run, unpaired in (("A", a, only_a), ("B", b, only_b)):
        if unpaired:
            yield f"{unpaired:,} of the problems of {name} are not in the other run, and are left out."
        if failed := len(run.header.failed):
            yield f"{name} lacks {failed:,} of its episodes, whose requests failed."
