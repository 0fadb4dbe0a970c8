"""verl: `compute_score` and `RewardManager` for single-turn rows, and `AgentLoop` (`AGENT_CONFIG`) for the rest."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rlvr_envs.adapters._rewards import attempt_at, problem_in, results_for, with_unseen_prompts
from rlvr_envs.episodes.result import Result
from rlvr_verifiers.loading import lazy_exports

if TYPE_CHECKING:
    from rlvr_envs.adapters.subclasses.verl import AgentLoop
    from rlvr_envs.adapters.subclasses.verl_dataset import CurriculumDataset
    from rlvr_envs.adapters.subclasses.verl_rewards import RewardManager
else:
    __getattr__, __dir__ = lazy_exports(
        globals(),
        {
            "rlvr_envs.adapters.subclasses.verl": ["AgentLoop"],
            "rlvr_envs.adapters.subclasses.verl_dataset": ["CurriculumDataset"],
            "rlvr_envs.adapters.subclasses.verl_rewards": ["RewardManager"],
        },
    )

__all__ = ["AGENT_CONFIG", "AgentLoop", "CurriculumDataset", "RewardManager", "compute_score"]
AGENT_CONFIG = str(Path(__file__).with_name("verl_agents.yaml"))
"""For actor_rollout_ref.rollout.agent.agent_loop_config_path."""
IS_WHOLE = "rlvr_is_whole"
"""In `extra_info`: the reply starts with any mark of reasoning that its prompt wrote."""


def compute_score(
    data_source: str,
    solution_str: str,
    ground_truth: str,
    extra_info: Any = None,
    *,
    url: str | None = None,
    thinking: bool | None = None,
    **_: Any,
) -> dict[str, float]:
    """Score one reply, as verl's custom reward function. Set `url` and `thinking` through its `reward_kwargs`."""
    problem = problem_in(ground_truth, thinking)
    is_known = thinking is not None or (isinstance(extra_info, Mapping) and IS_WHOLE in extra_info)
    replies = [solution_str] if is_known else with_unseen_prompts([problem], [solution_str])
    [result] = results_for([attempt_at(problem, replies)], url)
    return scores_of(result)


def scores_of(result: Result) -> dict[str, float]:
    return {"score": result.reward, **result.metrics()}
