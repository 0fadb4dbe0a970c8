"""What a player scores who never solves anything."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import partial

from rlvr_envs.auditing.guessing import copied, places_of_answer
from rlvr_envs.core.problem import Problem, runs_code, spec_of
from rlvr_envs.episodes.scoring import verdict_for
from rlvr_generators.identity import digest
from rlvr_verifiers.extraction import reply_giving, skipping_thought

Level = tuple[str, int]
_MOST_PROBLEMS, _MOST_THAT_RUN_CODE = 500, 10


def guessing_baselines(problems: Iterable[Problem]) -> dict[Level, float]:
    """For each env and level with two problems or more. Each half is played with the other half's best guess."""
    levels: dict[Level, dict[str, Problem]] = defaultdict(dict)
    for problem in problems:
        levels[problem.env_id, problem.difficulty][problem.id] = problem
    return {level: _baseline(list(group.values())) for level, group in levels.items() if len(group) > 1}


def _baseline(problems: list[Problem]) -> float:
    most = _MOST_THAT_RUN_CODE if any(map(runs_code, problems)) else _MOST_PROBLEMS
    sample = sorted(problems, key=lambda problem: digest(problem.id))[:most]
    wins = 0
    for choosing, playing in ((sample[::2], sample[1::2]), (sample[1::2], sample[::2])):
        guess = _best_guess(choosing)
        wins += sum(_wins(problem, guess(problem)) for problem in playing)
    return wins / len(sample)


def _best_guess(problems: Sequence[Problem]) -> Callable[[Problem], str]:
    """The most common answer or, if it is right more often, a copy from a fixed place in the prompt."""
    [(answer, times)] = Counter(problem.answer for problem in problems).most_common(1)
    for place, hits in Counter(place for each in problems for place in places_of_answer(each)).most_common(1):
        if hits > times:
            return partial(copied, place)
    return lambda _: answer


def _wins(problem: Problem, answer: str) -> bool:
    spec = spec_of(problem)
    return verdict_for(problem, skipping_thought(reply_giving(answer, spec.verifier, "tags"), spec.thinking)).correct
