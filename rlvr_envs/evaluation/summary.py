"""Turn scored episodes into figures: overall, by env, by env and level, and by data file."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from operator import attrgetter
from statistics import fmean
from typing import Any, TypeVar

from rlvr_envs.core.problem import Problem, unwrapped, wrappers_of
from rlvr_envs.evaluation.estimates import Score, interval, iqm_across, mean, pass_at_k
from rlvr_envs.evaluation.guessing import Level, guessing_baselines
from rlvr_envs.evaluation.voting import Vote, vote_on
from rlvr_envs.util.grouping import grouped

OUTCOMES = ("correct", "wrong", "no_answer", "cut_off", "limit")
Record = Mapping[str, Any]
Item = TypeVar("Item")


@dataclass(frozen=True)
class Played:
    """One problem, with all its samples."""

    id: str
    env_id: str
    difficulty: int
    records: Sequence[Record]
    vote: Vote | None
    guessing: float | None

    @property
    def file(self) -> str:
        return file_of(self.records[0])

    @property
    def score(self) -> Score:
        return self.correct, len(self.records)

    @property
    def correct(self) -> int:
        return sum(record["correct"] for record in self.records)


def file_of(record: Record) -> str:
    """The name of the episode's data file. Empty for a generated problem."""
    return str(record.get("file") or "")


def played_in(
    records: Iterable[Record],
    problems: Iterable[Problem],
    baselines: Callable[[str, list[Problem]], Mapping[Level, float]] = lambda _, problems: guessing_baselines(problems),
) -> list[Played]:
    """In the files' order. Each file has its own guessing baselines, which come from its name and its problems."""
    known, played = {problem.id: problem for problem in problems}, []
    for file, group in grouped(records, file_of).items():
        own = [known[problem_id] for problem_id in dict.fromkeys(record["id"] for record in group)]
        # Under self-verification the reply is a judgement, so guessing at the problem's own answer says nothing.
        guessed_at = [unwrapped(problem) for problem in own if "self_verification" not in wrappers_of(problem)]
        played += by_problem(group, own, baselines(file, guessed_at))
    return played


def by_problem(records: Iterable[Record], problems: Iterable[Problem], guessing: Mapping[Level, float]) -> list[Played]:
    known = {problem.id: problem for problem in problems}
    groups = sorted_groups(records, lambda record: (record["env_id"], record["difficulty"], record["id"]))
    has_samples = any(len(group) > 1 for _, group in groups)
    return [
        Played(
            key,
            env_id,
            level,
            group,
            vote_on(known[key], group) if has_samples else None,
            guessing.get((env_id, level)),
        )
        for (env_id, level, key), group in groups
    ]


def summarize(played: Sequence[Played]) -> dict[str, Any]:
    envs = sorted_groups(played, lambda each: each.env_id)
    return {
        "overall": figures(played),
        "iqm": iqm_across([[each.score for each in group] for _, group in envs]) if len(envs) > 1 else None,
        "by_env": [{"env_id": env_id, **figures(group)} for env_id, group in envs],
        "by_level": by_level(played, figures),
        "by_file": [
            {"file": file, **figures(group), "by_level": by_level(group, figures)}
            for file, group in grouped(played, lambda each: each.file).items()
            if file
        ],
    }


def by_level(items: Iterable[Item], figures_of: Callable[[list[Item]], dict[str, Any]]) -> list[dict[str, Any]]:
    """A row for each `env_id` and `difficulty` that the items have."""
    levels = sorted_groups(items, attrgetter("env_id", "difficulty"))
    return [{"env_id": env_id, "difficulty": level, **figures_of(group)} for (env_id, level), group in levels]


def figures(played: Sequence[Played]) -> dict[str, Any]:
    records = [record for each in played for record in each.records]
    outcomes, scores = Counter(map(outcome_of, records)), [each.score for each in played]
    guesses = [(each.guessing, len(each.records)) for each in played if each.guessing is not None]
    votes = [each.vote for each in played if each.vote]
    entropies = [vote.entropy for vote in votes if vote.entropy is not None]
    most = max(len(each.records) for each in played)
    return {
        "problems": len(played),
        "episodes": len(records),
        "accuracy": mean(scores),
        "interval": interval(scores),
        "guessing": fmean(*zip(*guesses, strict=True)) if len(guesses) == len(played) else None,
        "reward": fmean(record["reward"] for record in records),
        **{outcome: outcomes[outcome] for outcome in OUTCOMES},
        "pass_at_k": [
            {"k": k, **_estimate([pass_at_k(len(p.records), p.correct, k) for p in played if len(p.records) >= k])}
            for k in sorted({*(2**power for power in range(most.bit_length())), most})
        ],
        "majority_vote": _estimate([vote.correct for vote in votes]) if votes else None,
        "answer_entropy": fmean(entropies) if entropies else None,
    }


def outcome_of(record: Record) -> str:
    """An episode that was cut off and is not correct counts as cut off."""
    return "cut_off" if record.get("cut_off") and not record["correct"] else str(record["status"])


def sorted_groups(items: Iterable[Item], key: Callable[[Item], Any]) -> list[tuple[Any, list[Item]]]:
    return sorted(grouped(items, key).items())


def _estimate(values: Sequence[float]) -> dict[str, Any]:
    return {"value": fmean(values), "interval": interval([(value, 1) for value in values]), "problems": len(values)}
