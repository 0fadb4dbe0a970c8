"""`generate`: a dataset as a list."""

from collections.abc import Mapping
from typing import Any

from rlvr_envs.core.options import build
from rlvr_envs.core.problem import Problem
from rlvr_envs.data.options import ProblemOptions
from rlvr_envs.sources.generation import Generated, sources_for
from rlvr_envs.sources.selection import DEFAULT_LEVEL, Envs, Levels, names_in, warn_of_unused_difficulty
from rlvr_verifiers.errors import whole_number
from rlvr_verifiers.spec import AnswerFormat, RewardMode


def generate(
    env_id: Envs,
    count: int | None = None,
    /,
    *,
    difficulty: Levels | None = None,
    split: str = "train",
    seed: int = 0,
    answer_format: AnswerFormat | None = None,
    reward: RewardMode = "binary",
    thinking: bool = False,
    wrappers: Mapping[str, Mapping[str, Any]] | None = None,
    **knobs: Any,
) -> list[Problem]:
    """Make distinct problems, spread evenly over the envs, and each env's evenly over its levels.

    Args:
        env_id: An id, a short name, a family or "all", or a list of them. Each may carry levels of its own, as in
            "sudoku:2-4".
        count: The number of problems in all. After a positional count, `count=` is a knob like any other.
        difficulty: The levels of the other envs: a number, a list, a range, or text such as "0-4" or "1,5,9".
            The default is 2.
        split: "train", "validation" or "test". No instance is in two of them.
        seed: Fixes the problems. A smaller count gives a prefix of a larger one.
        answer_format: "boxed", "tags" or "plain". The default is each task's own.
        reward: "binary", or "dense" for partial credit.
        thinking: Whether a reply must close its reasoning before it answers.
        wrappers: Each wrapper's name, with its settings. The problems carry them wherever they are played.
        **knobs: Overrides of the levels' knobs, and play settings. Each goes to the envs that have it. They may also
            come as one mapping, `knobs={...}`, as `evaluate` takes them.
    """
    if count is None:
        count = knobs.pop("count", None)
    if (mapping := knobs.pop("knobs", None)) is not None:
        knobs = build(ProblemOptions, {"knobs": mapping}).knobs | knobs
    envs = names_in(env_id)
    if difficulty is None:
        difficulty = DEFAULT_LEVEL
    else:
        warn_of_unused_difficulty(envs)
    sources = sources_for(
        envs, difficulty, knobs, split=split, answer_format=answer_format, reward=reward, thinking=thinking
    )
    problems = Generated(sources, seed).listed(whole_number("count", count))
    if wrappers is None:
        return problems
    from rlvr_envs.wrappers.stack import with_wrappers  # Without them, no env or wrapper need be loaded.

    return [with_wrappers(problem, wrappers, seed) for problem in problems]
