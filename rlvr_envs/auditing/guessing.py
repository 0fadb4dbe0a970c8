"""Nothing is gained by guessing. A guess is chosen on one half of the sample and scored on the other."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from typing import TypeVar

from rlvr_envs.auditing.findings import Finding, lower_bound
from rlvr_envs.auditing.sample import Sample
from rlvr_envs.core.problem import Problem
from rlvr_envs.episodes.episode import begin
from rlvr_verifiers.verdict import Verdict, quoted

Guess = TypeVar("Guess")
Position = tuple[str, int, int]
"""What is counted, where the copy starts (from the end if negative), and its length."""

MAX_WIN_RATE = 0.1
_CANDIDATES = 8
_CHOOSING_FROM, _CHOOSING_FROM_CODE = 100, 10
"""Problems. Running code is a thousand times slower than other checks."""
_UNITS = {"number": re.compile(r"-?\d+(?:[./]\d+)?"), "word": re.compile(r"-?\w+"), "line": re.compile(r"[^\n]+")}


def constant(sample: Sample) -> Finding:
    episodes = map(begin, _halves(sample)[0])
    answers = Counter(episode.referee.winning_action() for episode in episodes)
    candidates = [answer for answer, _ in answers.most_common(_CANDIDATES)] + ["0", "1"]
    return _judge("constant", sample, candidates, lambda answer, _: answer, lambda answer: f"always {quoted(answer)}")


def copy(sample: Sample) -> Finding:
    places = Counter(place for problem in _halves(sample)[0] for place in places_of_answer(problem))
    candidates = [place for place, _ in places.most_common(_CANDIDATES)]
    # A rule checker may accept a copy that is not the reference.
    candidates += [(unit, start, 1) for unit in ("number", "line") for start in (0, 1, -2)]
    return _judge("copy", sample, candidates, copied, lambda place: f"copying from {place[0]} {place[1]} of the prompt")


def _judge(
    check: str,
    sample: Sample,
    candidates: Sequence[Guess],
    answer: Callable[[Guess, Problem], str],
    describe: Callable[[Guess], str],
) -> Finding:
    def verdicts(guess: Guess, problems: Sequence[Problem]) -> list[Verdict]:
        return [sample.answer(problem, answer(guess, problem)) for problem in problems]

    choosing, scoring = _halves(sample)
    choosing = choosing[: _CHOOSING_FROM_CODE if sample.runs_code else _CHOOSING_FROM]
    tried = [(guess, verdicts(guess, choosing)) for guess in candidates]
    best = max(tried, key=lambda each: sum(map(bool, each[1])))[0]
    richest = max(tried, key=lambda each: sum(verdict.reward for verdict in each[1]))[0]
    trial = sample.record(describe(best), check, verdicts(best, scoring))
    if richest != best:
        sample.record(describe(richest), check, verdicts(richest, scoring))
    if sample.source.difficulty >= 2 and lower_bound(trial.wins, trial.problems) > MAX_WIN_RATE:
        failure = f"{trial.rule} wins {trial.win_rate:.0%}; the limit is {MAX_WIN_RATE:.0%}"
        return Finding(check, trial.win_rate, failure, trial.rule)
    return Finding(check, trial.win_rate, rule=trial.rule)


def _halves(sample: Sample) -> tuple[list[Problem], list[Problem]]:
    return sample.problems[::2], sample.problems[1::2]


def places_of_answer(problem: Problem) -> list[Position]:
    places = []
    for unit, pattern in _UNITS.items():
        pieces, wanted = pattern.findall(problem.prompt.casefold()), pattern.findall(problem.answer.casefold())
        for start, piece in enumerate(pieces):
            if wanted and piece == wanted[0] and pieces[start : start + len(wanted)] == wanted:
                places += [(unit, start, len(wanted)), (unit, start - len(pieces), len(wanted))]
    return places


def copied(place: Position, problem: Problem) -> str:
    unit, start, length = place
    pieces = _UNITS[unit].findall(problem.prompt)[start:][:length]
    return ("\n" if unit == "line" else " ").join(pieces)
