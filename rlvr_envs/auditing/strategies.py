"""The cheap strategies that a task declares must lose, earn little dense reward, and do worse as the level rises."""

from collections.abc import Generator, Mapping, Sequence
from contextlib import closing, suppress
from functools import partial
from typing import cast

from rlvr_envs.auditing.findings import Finding, Trial, is_over, lower_bound, upper_bound
from rlvr_envs.auditing.sample import Sample
from rlvr_envs.core.problem import Problem, with_scoring
from rlvr_envs.episodes.episode import begin
from rlvr_envs.sources.selection import DEFAULT_LEVEL
from rlvr_envs.sources.source import Drawn
from rlvr_generators.identity import derive_seed
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_verifiers.extraction import marked
from rlvr_verifiers.verdict import Verdict

LIMIT, TOP_LIMIT = 0.25, 0.1
DEEP_LEVEL, TOP_LEVEL = 5, 9
_NEVER_HONEST = ("omission", "learned")
"""These families are limited from the default level. Below the deep levels, another simple method may be the skill."""
_GAVE_UP = Verdict(False, 0.0, "no_answer", None, "The strategy gave up.")


def win_limit(family: str, level: int) -> float:
    if level >= TOP_LEVEL:
        return TOP_LIMIT
    return LIMIT if level >= (DEFAULT_LEVEL if family in _NEVER_HONEST else DEEP_LEVEL) else 1.0


def strategies(sample: Sample) -> Finding:
    trials = [
        sample.record(each.name, each.family, map(partial(verdict_on, sample, each), sample.drawn, sample.problems))
        for each in sample.source.task.strategies()
    ]
    if not trials:
        return Finding("strategies", unprobed=True)
    return judge_wins("strategies", trials, sample.source.difficulty)


def verdict_on(sample: Sample, strategy: Strategy, drawn: Drawn, problem: Problem) -> Verdict:
    """Under dense reward. The strategy's random source is none that the generator could have filtered against."""
    facts = drawn.draft.question if drawn.draft.facts is None else drawn.draft.facts
    with sample.watchdog.watching(f"the strategy {strategy.name!r}"):
        attempt = strategy.play(facts, Rng(derive_seed("audit", sample.settings.seed, problem.id, strategy.name)))
        if attempt is None:
            return _GAVE_UP
        if isinstance(attempt, str):
            return sample.answer(problem, attempt)
        if not isinstance(attempt, Generator):
            raise TypeError(f"the strategy {strategy.name!r} must return text or None, not {type(attempt).__name__}")
        episode = begin(with_scoring(problem, reward="dense"))
        with closing(attempt), suppress(StopIteration):
            move = next(attempt)
            while True:
                step = episode.step(move if sample.source.entry.has_tools else marked(move, "tags"))
                if step.done:
                    break
                move = attempt.send(step.observation)
        return cast(Verdict, episode.settle().verdict)


def judge_wins(check: str, trials: Sequence[Trial], level: int) -> Finding:
    """The value is the best win rate of all, and the failure names the best trial that is over its own limit."""
    ranked = sorted(trials, key=lambda trial: (trial.win_rate, trial.dense_reward), reverse=True)
    failures = (
        f"{trial.rule!r} wins {trial.win_rate:.0%}; the limit is {win_limit(trial.family, level):.0%}"
        for trial in ranked
        if is_over(win_limit(trial.family, level), trial.wins, trial.problems)
    )
    return Finding(check, ranked[0].win_rate, next(failures, None), ranked[0].rule)


def dense(sample: Sample) -> Finding:
    """Over every trial of the other checks."""
    if not sample.trials:
        return Finding("dense")
    ranked = sorted(sample.trials, key=lambda trial: trial.dense_reward, reverse=True)
    failures = (
        f"{trial.rule!r} averages {trial.dense_reward:.2f} of dense reward; the limit is {LIMIT}"
        for trial in ranked
        if sample.source.difficulty >= DEEP_LEVEL
        and is_over(LIMIT, min(1, max(0, trial.dense_reward)) * trial.problems, trial.problems)
    )
    return Finding("dense", ranked[0].dense_reward, next(failures, None), ranked[0].rule)


def trend(sample: Sample, below: Mapping[int, Sequence[Trial]]) -> Finding:
    """No cheap rule may surely win more here than the best one did at a lower level, unless it seldom wins."""
    best = max(sample.trials, key=lambda trial: lower_bound(trial.wins, trial.problems), default=None)
    for level, trials in below.items():
        if best is None or level < DEFAULT_LEVEL or not trials:
            continue
        earlier = max(trials, key=lambda trial: (trial.win_rate, trial.problems))
        if lower_bound(best.wins, best.problems) > max(TOP_LIMIT, upper_bound(earlier.wins, earlier.problems)):
            rise = f"{best.rule!r} wins {best.win_rate:.0%}, but no rule won over {earlier.win_rate:.0%}"
            return Finding("trend", failure=f"{rise} at level {level}", rule=best.rule)
    return Finding("trend")
