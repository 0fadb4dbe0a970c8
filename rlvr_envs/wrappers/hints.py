"""Hints from the first worked steps."""

import re
from collections import Counter
from itertools import groupby
from math import ceil
from typing import Any

from rlvr_envs.core.problem import Problem, runs_code, spec_of, unwrapped
from rlvr_envs.core.prompts import question_of
from rlvr_envs.wrappers.base import Env, Info, Wrapper, rewritten
from rlvr_verifiers.errors import require_choice
from rlvr_verifiers.scoring import judge_answer

TIERS = 3
_PIECE = re.compile(r"\d+|[^\W\d_]+")
_BEFORE_A_RESULT = re.compile(r"[=:≈]|->|→|\b(?:is|are|gives|get|leaves|makes)\b")
_NUMBER = re.compile(r"-?\d(?:[\d,./]*\d)?")


class Hints(Wrapper):
    """Adds the first steps of a solution to the prompt. A `tier` from 1 to 3 says how many, and 0 adds none.

    The reset option `hint` sets the tier of one episode.
    """

    excludes = ("SelfVerification",)

    def __init__(self, env: Env, tier: int = 1) -> None:
        require_choice("the tier of a hint", tier, range(TIERS + 1))
        super().__init__(env, tier=tier)
        self.tier = tier

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, Info]:
        rest = dict(options or {})
        require_choice("the tier of a hint", tier := rest.pop("hint", self.tier), range(TIERS + 1))
        observation, info = self.env.reset(seed=seed, options=rest)
        if steps := hint_steps(self.problem, tier):
            observation = rewritten(observation, lambda prompt: _with_hint(prompt, self.problem, steps))
        return observation, info | {"hint_steps": len(steps)}


def hint_steps(problem: Problem, tier: int) -> tuple[str, ...]:
    """The top tier has at most half of the steps, and stops before any that would give the answer away."""
    steps = problem.worked_steps[: len(problem.worked_steps) // 2] if tier else ()
    # "up, up, up" may be told as "3 up".
    untold = Counter(piece for piece, _ in groupby(_pieces(problem.answer)))
    is_all_symbols, safe = not untold, 0
    for step in steps:
        untold -= Counter(_pieces(step))
        if (problem.answer.strip() in step if is_all_symbols else not untold) or _holds_a_right_answer(problem, step):
            break
        safe += 1
    return tuple(steps[: ceil(safe * tier / TIERS)])


def _pieces(text: str) -> list[str]:
    return _PIECE.findall(text.casefold())


def _holds_a_right_answer(problem: Problem, step: str) -> bool:
    """The verifier knows the other spellings, and the other solutions."""
    if runs_code(unwrapped(problem)):
        return False
    spec, endings = spec_of(problem), (step[found.end() :] for found in _BEFORE_A_RESULT.finditer(step))
    candidates = {text.strip(" .") for text in (step, *endings, *_BEFORE_A_RESULT.split(step), *_NUMBER.findall(step))}
    return any(judge_answer(spec, candidate) for candidate in candidates if candidate)


def _with_hint(prompt: str, problem: Problem, steps: tuple[str, ...]) -> str:
    """Right after the question, before the instructions of the env and of other wrappers."""
    before, question, after = prompt.partition(question_of(problem.prompt))
    return "\n".join([f"{before}{question}\n\nHint: one solution begins like this.", *steps]) + after
