"""The problems of an evaluation: a frozen suite, or what a `ProblemSet` holds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from rlvr_envs.core.needs import require
from rlvr_envs.core.problem import Problem
from rlvr_envs.core.registry import find
from rlvr_envs.data.data_files import DataFile
from rlvr_envs.data.problem_set import ProblemSet
from rlvr_envs.evaluation.suites import find_suite
from rlvr_verifiers.errors import UsageError


@dataclass(frozen=True)
class Chosen:
    problems: Sequence[Problem]
    files: Sequence[DataFile]
    settings: dict[str, Any]
    """What the results record of the choice."""
    seed: int
    thinking: bool | None
    tools: str | None
    """As the knobs give it."""


def choose(source: Any, suite: str | None, settings: Mapping[str, Any]) -> Chosen:
    """`settings` are those of a `ProblemSet`."""
    if suite is not None:
        if source is not None or settings.keys() - {"seed", "thinking"}:
            raise UsageError("--suite fixes the problems, so it takes no envs and no flags that choose or shape them")
        return _from_suite(suite, settings)
    if source is None and not settings.keys() & {"envs", "data", "mix"}:
        raise UsageError("name at least one env, a --suite, a dataset with --data, or the parts of a --mix")
    chosen = ProblemSet(source, purpose="evaluation", **settings)
    chosen.require_playable()
    options = chosen.options
    return Chosen(
        chosen.problems, chosen.files(), chosen.describe(), options.seed, options.thinking, chosen.play.get("tools")
    )


def _from_suite(name: str, settings: Mapping[str, Any]) -> Chosen:
    suite = find_suite(name)
    require(find(env_id).task_class().at_level(0) for env_id in suite.parts)
    problems = [problem for env_id in suite.parts for problem in suite.problems(env_id)]
    described = ProblemSet(list(suite.parts), len(problems), split="test").describe()
    described |= {"difficulty": None, "suite": {"name": suite.name, "sha256": suite.sha256}}
    return Chosen(problems, [], described, settings.get("seed", 0), settings.get("thinking"), None)
