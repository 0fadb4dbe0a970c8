"""Verifiable tasks for reinforcement learning on language models. Importing this registers every env id."""

import sys
from typing import TYPE_CHECKING

from rlvr_envs.core.registry import list_envs, register, register_at_import
from rlvr_envs.util.version import __version__
from rlvr_verifiers.errors import RlvrError
from rlvr_verifiers.loading import lazy_exports

if TYPE_CHECKING:
    from rlvr_envs.auditing.result import AuditResult
    from rlvr_envs.auditing.run import audit
    from rlvr_envs.contamination.cleaning import decontaminate
    from rlvr_envs.core.problem import Problem, save_problems
    from rlvr_envs.core.tool_world import ToolWorld
    from rlvr_envs.core.tools.schema import tool
    from rlvr_envs.core.world import World
    from rlvr_envs.curricula.curriculum import Curriculum
    from rlvr_envs.data.loading import load_problems
    from rlvr_envs.data.problem_set import ProblemSet
    from rlvr_envs.envs.tool_env import ToolEnv
    from rlvr_envs.episodes.step import StepResult
    from rlvr_envs.evaluation.result import EvalResult
    from rlvr_envs.evaluation.run import evaluate, evaluate_async
    from rlvr_envs.export.in_memory import generate
    from rlvr_envs.rollout.scoring import score, score_batch
    from rlvr_envs.wrappers.gated import GatedReward
    from rlvr_envs.wrappers.python import PythonTool
    from rlvr_generators.knobs import knob
    from rlvr_generators.levels import LevelTable
    from rlvr_generators.rng import Rng
    from rlvr_generators.strategies.base import Strategy
    from rlvr_generators.task import Draft, Exemption, Task
    from rlvr_verifiers.verdict import Verdict

__all__ = [
    "AuditResult",
    "Curriculum",
    "Draft",
    "EvalResult",
    "Exemption",
    "GatedReward",
    "LevelTable",
    "Problem",
    "ProblemSet",
    "PythonTool",
    "RlvrError",
    "Rng",
    "StepResult",
    "Strategy",
    "Task",
    "ToolEnv",
    "ToolWorld",
    "Verdict",
    "World",
    "__version__",
    "audit",
    "decontaminate",
    "evaluate",
    "evaluate_async",
    "generate",
    "knob",
    "list_envs",
    "load_problems",
    "register",
    "save_problems",
    "score",
    "score_batch",
    "tool",
]

if not TYPE_CHECKING:
    # Prime Intellect's verifiers finds a taskset in the `__all__` of the package that its id names.
    _taskset = ["RlvrEnv", "RlvrTaskset"] if "verifiers.v1" in sys.modules else []
    __all__ += _taskset
    __getattr__, __dir__ = lazy_exports(
        globals(),
        {
            "rlvr_envs.adapters.verifiers": _taskset,
            "rlvr_envs.auditing.result": ["AuditResult"],
            "rlvr_envs.auditing.run": ["audit"],
            "rlvr_envs.contamination.cleaning": ["decontaminate"],
            "rlvr_envs.curricula.curriculum": ["Curriculum"],
            "rlvr_envs.data.loading": ["load_problems"],
            "rlvr_envs.data.problem_set": ["ProblemSet"],
            "rlvr_envs.export.in_memory": ["generate"],
            "rlvr_envs.core.problem": ["Problem", "save_problems"],
            "rlvr_envs.evaluation.result": ["EvalResult"],
            "rlvr_envs.evaluation.run": ["evaluate", "evaluate_async"],
            "rlvr_envs.rollout.scoring": ["score", "score_batch"],
            "rlvr_envs.episodes.step": ["StepResult"],
            "rlvr_envs.wrappers.gated": ["GatedReward"],
            "rlvr_envs.wrappers.python": ["PythonTool"],
            "rlvr_envs.envs.tool_env": ["ToolEnv"],
            "rlvr_envs.core.tool_world": ["ToolWorld"],
            "rlvr_envs.core.tools.schema": ["tool"],
            "rlvr_envs.core.world": ["World"],
            "rlvr_generators.knobs": ["knob"],
            "rlvr_generators.levels": ["LevelTable"],
            "rlvr_generators.rng": ["Rng"],
            "rlvr_generators.strategies.base": ["Strategy"],
            "rlvr_generators.task": ["Draft", "Exemption", "Task"],
            "rlvr_verifiers.verdict": ["Verdict"],
        },
    )

# Last, since plugins import the names above.
register_at_import()
