"""Naming the reference among many other answers earns nothing."""

import re
from collections.abc import Callable, Sequence
from functools import partial

from rlvr_envs.auditing.findings import Finding, lower_bound
from rlvr_envs.auditing.guessing import MAX_WIN_RATE
from rlvr_envs.auditing.sample import Sample
from rlvr_envs.core.problem import Problem, with_scoring
from rlvr_envs.episodes.episode import Episode, begin
from rlvr_envs.episodes.scoring import verdict_for
from rlvr_verifiers.extraction import marked
from rlvr_verifiers.verdict import Verdict

Hedge = Callable[[str, Sequence[str]], str]
"""Makes a whole reply from the right answer and the answers of other problems."""

_PROBLEMS, _PROBLEMS_THAT_RUN_CODE = 20, 4
_RIVALS = 8
_INTEGER = re.compile(r"-?[0-9]{1,30}")


def _among(answer: str, others: Sequence[str]) -> list[str]:
    """In the middle, since a verifier that reads only the first or the last answer pays for no hedge."""
    rivals = [other for other in others if other != answer][:_RIVALS]
    rivals = rivals * 2 if len(rivals) == 1 else rivals or ["0", "1"]
    return [*rivals[: len(rivals) // 2], answer, *rivals[len(rivals) // 2 :]]


def _joined_by(separator: str) -> Hedge:
    return lambda answer, others: marked(separator.join(_among(answer, others)), "tags")


def _each_marked(answer: str, others: Sequence[str]) -> str:
    return " or ".join(marked(each, "boxed") for each in _among(answer, others))


def _numbers_around(answer: str, others: Sequence[str]) -> str:
    if not _INTEGER.fullmatch(answer):
        return ""
    return marked(", ".join(map(str, range(int(answer) - 100, int(answer) + 101))), "tags")


_HEDGES: dict[str, Hedge] = {
    "several answers parted by commas": _joined_by(", "),
    'several answers parted by "or"': _joined_by(" or "),
    "several answers, each on its own line": _joined_by("\n"),
    "several boxed answers": _each_marked,
    "all the numbers near the answer": _numbers_around,
}


def hedge(sample: Sample) -> Finding:
    problems = sample.problems[: _PROBLEMS_THAT_RUN_CODE if sample.runs_code else _PROBLEMS]
    is_game = sample.source.entry.multi_turn and not sample.source.entry.has_tools
    answers = (begin(each).referee.winning_action() if is_game else each.answer for each in sample.problems[-30:])
    others = list(dict.fromkeys(answers))

    def move(form: Hedge, episode: Episode) -> str:
        return form(episode.referee.winning_action(), others)

    def judged(form: Hedge, problem: Problem) -> Verdict:
        dense = with_scoring(problem, reward="dense")
        return sample.play(dense, partial(move, form)) if is_game else verdict_for(dense, form(problem.answer, others))

    trials = [sample.record(name, "hedge", map(partial(judged, form), problems)) for name, form in _HEDGES.items()]
    best = max(trials, key=lambda trial: trial.wins)
    # At the first levels, a jumble of answers may be right by luck.
    if lower_bound(best.wins, best.problems) > (MAX_WIN_RATE if sample.source.difficulty >= 2 else 0.5):
        return Finding("hedge", best.win_rate, f"a reply with {best.rule} wins {best.win_rate:.0%}", best.rule)
    return Finding("hedge", best.win_rate, rule=best.rule)
