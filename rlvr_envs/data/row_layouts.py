"""The columns that each RL library expects. Every layout holds the whole problem, so every one can be scored."""

from typing import Any, Literal

from rlvr_envs.core.play import play_of
from rlvr_envs.core.problem import Problem, packed, takes_turns, wrappers_of
from rlvr_envs.core.registry import find
from rlvr_envs.episodes.demonstrating import demonstration
from rlvr_generators.identity import derive_seed
from rlvr_verifiers.errors import UsageError

VERL_AGENT, SKYRL_ENV = "rlvr_agent", "rlvr"
Layout = Literal["rlvr", "trl", "verl", "openrlhf", "skyrl", "sft"]
Row = dict[str, Any]

_MESSAGES = [{"role": str, "content": str}]
_NAMES = {"id": str, "env_id": str, "difficulty": int}
_EXTRA_INFO = {"index": int, "id": str, "difficulty": int, "split": str}
COLUMNS: dict[str, dict[str, Any]] = {
    "rlvr": {"format_version": int, **_NAMES, **dict.fromkeys(("split", "prompt", "answer", "verifier"), str)}
    | {"worked_steps": [str], "image": str, "revision": int},
    "trl": {"prompt": _MESSAGES, **_NAMES, "answer": str, "rlvr_problem": str},
    "verl": {"data_source": str, "prompt": _MESSAGES, "ability": str}
    | {"reward_model": {"style": str, "ground_truth": str}, "extra_info": _EXTRA_INFO, "agent_name": str},
    "openrlhf": {"prompt": _MESSAGES, "label": str, "datasource": str, "id": str},
    "skyrl": {"data_source": str, "prompt": _MESSAGES, "env_class": str}
    | {"reward_spec": {"method": str, "ground_truth": str}, "extra_info": _EXTRA_INFO},
    "sft": {"messages": _MESSAGES, **_NAMES, "rlvr_problem": str},
}


def no_place_for_images(env_id: str, where: str) -> UsageError:
    return UsageError(
        f"{env_id} shows an image, which {where} cannot carry; use the rlvr layout, `rlvr eval` or `rlvr train`"
    )


def require_tools_as_text(problem: Problem, where: str) -> None:
    if play_of(problem).native or wrappers_of(problem).get("python", {}).get("tools") == "native":
        raise UsageError(f'{where} shows tools in the prompt, so it needs tools="text"')


def opening_messages(problem: Problem, system_prompt: str | None = None) -> list[Row]:
    system = [] if system_prompt is None else [{"role": "system", "content": system_prompt}]
    return [*system, {"role": "user", "content": problem.prompt}]


def row_in(layout: Layout, problem: Problem, system_prompt: str | None = None) -> Row:
    if layout == "rlvr":
        return problem.to_row()
    if problem.image:
        raise no_place_for_images(problem.env_id, f"the {layout} layout")
    require_tools_as_text(problem, f"the {layout} layout")
    prompt, whole = opening_messages(problem, system_prompt), packed(problem)
    names = {"id": problem.id, "env_id": problem.env_id, "difficulty": problem.difficulty}
    if layout == "trl":
        return {"prompt": prompt, **names, "answer": problem.answer, "rlvr_problem": whole}
    if layout == "sft":
        if wrappers_of(problem):
            raise UsageError("the sft layout shows the task's own solution, so it takes no wrappers")
        return {"messages": prompt + demonstration(problem), **names, "rlvr_problem": whole}
    if layout == "openrlhf":
        return {"prompt": prompt, "label": whole, "datasource": problem.env_id, "id": problem.id}
    # verl only needs the index to tell problems apart. At 52 bits it survives being read as a float.
    index = derive_seed(problem.id) >> 11
    extra_info = {"index": index, "id": problem.id, "difficulty": problem.difficulty, "split": problem.split}
    start = {"data_source": problem.env_id, "prompt": prompt}
    if layout == "skyrl":
        reward_spec = {"method": "rule", "ground_truth": whole}
        return start | {"env_class": SKYRL_ENV, "reward_spec": reward_spec, "extra_info": extra_info}
    return start | {
        "ability": find(problem.env_id).family,
        "reward_model": {"style": "rule", "ground_truth": whole},
        "extra_info": extra_info,
        "agent_name": VERL_AGENT if takes_turns(problem) else "single_turn_agent",
    }
