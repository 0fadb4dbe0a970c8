"""TRL's `GRPOTrainer`: pass `dataset(...)` and `reward`, and `rollout` too for envs of several turns."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import count as counting
from typing import Any

from rlvr_envs.adapters._problems import problems_for, require_text
from rlvr_envs.adapters._rewards import attempt_at, problem_in, results_for
from rlvr_envs.adapters._trl_completions import Completion, replies_in
from rlvr_envs.adapters._trl_rollouts import POSITION, PROBLEM, RESULT, play
from rlvr_envs.core.problem import Problem
from rlvr_envs.curricula.curriculum import Curriculum
from rlvr_envs.data.problem_set import ProblemSet
from rlvr_envs.data.row_layouts import row_in
from rlvr_envs.data.tables import DataSource
from rlvr_envs.episodes.result import Result
from rlvr_envs.rollout.chat import Chat
from rlvr_envs.sources.selection import Envs, Levels
from rlvr_envs.util.extras import require_extra
from rlvr_envs.wrappers.stack import Wrappers, with_wrappers
from rlvr_verifiers.errors import UsageError

__all__ = ["dataset", "reward", "reward_with", "rollout", "with_curriculum"]
_REPORT = "rlvr_report"


def dataset(
    envs: Envs | ProblemSet | None = None,
    count: int | None = None,
    /,
    *,
    data: DataSource | ProblemSet | None = None,
    difficulty: Levels | None = None,
    split: str | None = None,
    seed: int | None = None,
    system_prompt: str | None = None,
    wrappers: Wrappers | None = None,
    **settings: Any,
) -> Any:
    """Make a `Dataset` of `count` distinct problems for TRL, or an endless `IterableDataset` if there is no count.

    `envs` may be a `ProblemSet`. `data` reads a file or a generated folder instead, and `mix` mixes the two by weight.
    The other `settings` are those of `gym.make`. After a positional count, `count=` is a knob like any other.
    Each row carries the `wrappers`, which `reward` and `rollout` then apply.
    """
    require_extra("data", "a dataset for TRL", "datasets")
    import datasets

    count = settings.pop("count", None) if count is None else count
    problems = problems_for(envs, count, data, difficulty, split, seed, settings)
    rows = partial(_rows, problems, system_prompt, wrappers, seed or 0)
    if problems.is_endless:
        next(rows())  # A bad wrapper fails now.
        return datasets.IterableDataset.from_generator(rows)
    return datasets.Dataset.from_list(list(rows()))


def reward(completions: Sequence[Completion], **columns: Any) -> list[float]:
    """Score each completion. Pass this as `reward_funcs`. Accuracy and the reward's parts are logged under `rlvr/`."""
    return _rewards(completions, columns)


def reward_with(
    tokenizer: Any = None, *, url: str | None = None, chat_template_kwargs: Mapping[str, Any] | None = None
) -> Callable[..., list[float]]:
    """Make a `reward` that scores on the `rlvr serve` at `url`, or that uses another `tokenizer` than the trainer's."""
    ends = [tokenizer.eos_token_id] if tokenizer else []
    chat = Chat("the trainer's model", tokenizer, ends, None, dict(chat_template_kwargs or {})) if tokenizer else None

    def reward(completions: Sequence[Completion], **columns: Any) -> list[float]:
        return _rewards(completions, columns, url, chat)

    return reward


def rollout(prompts: Sequence[Sequence[Mapping[str, Any]]], trainer: Any) -> dict[str, Any]:
    """Play whole episodes. Pass this as `rollout_func`. `max_completion_length` covers all turns and observations."""
    return play(prompts, trainer)


def with_curriculum(
    curriculum: Curriculum,
    *,
    reward: Callable[..., list[float]] = reward,
    system_prompt: str | None = None,
    wrappers: Wrappers | None = None,
) -> dict[str, Any]:
    """Make the `train_dataset`, `reward_funcs` and `callbacks` with which `GRPOTrainer` follows a curriculum.

    `reward` may come from `reward_with`, and each row carries the `wrappers`. The curriculum goes by the true verdict,
    and under `retry` by the first attempt.
    """
    require_extra("data", "a dataset for TRL", "datasets")
    import datasets

    from rlvr_envs.adapters.subclasses.trl import CurriculumCallback

    if curriculum.shared_path:
        raise UsageError("TRL's processes keep their curricula alike by themselves, so load it without shared=True")
    require_text(curriculum)
    callback, scoring = CurriculumCallback(curriculum), reward

    def rows() -> Iterator[dict[str, Any]]:
        # From 0, since a resumed trainer skips the rows that it has seen.
        problems = map(curriculum.problem, counting())
        for position, row in enumerate(_rows(problems, system_prompt, wrappers, curriculum.settings.seed)):
            yield row | {POSITION: position}

    next(rows())  # A bad wrapper fails now.

    def reporting(completions: Sequence[Completion], **columns: Any) -> list[float]:
        return scoring(completions, **columns, **{_REPORT: callback.report})

    reporting.__name__ = "reward"  # TRL logs under this name.
    return {
        "train_dataset": datasets.IterableDataset.from_generator(rows),
        "reward_funcs": [reporting],
        "callbacks": [callback],
    }


def _rewards(
    completions: Sequence[Completion], columns: Mapping[str, Any], url: str | None = None, chat: Chat | None = None
) -> list[float]:
    if RESULT in columns:
        results = [Result(**each) for each in columns[RESULT]]
    else:
        problems = list(map(problem_in, _stored(columns)))
        turns = replies_in(problems, completions, columns, chat)
        results = results_for([attempt_at(*pair) for pair in zip(problems, turns, strict=True)], url)
    if log_metric := columns.get("log_metric"):
        for name, value in (metric for result in results for metric in result.metrics().items()):
            log_metric(f"rlvr/{name}", value)
    if report := columns.get(_REPORT):
        report(results, columns)
    return [result.reward for result in results]


def _rows(
    problems: Iterable[Problem], system_prompt: str | None, wrappers: Wrappers | None, seed: int
) -> Iterator[dict[str, Any]]:
    for problem in problems:
        row = row_in("trl", with_wrappers(problem, wrappers, seed), system_prompt)
        # A rollout function is given only the messages, and two problems may have the same text.
        messages = [message | {PROBLEM: row[PROBLEM] * (message["role"] == "user")} for message in row["prompt"]]
        yield row | {"prompt": messages}


def _stored(columns: Mapping[str, Any]) -> Sequence[Any]:
    if PROBLEM in columns:
        return list(columns[PROBLEM])
    if "verifier" not in columns:
        raise UsageError("the dataset holds no problems; make it with trl.dataset(...) or `rlvr generate --layout trl`")
    # TRL renames the prompt, which a verdict does not depend on.
    names = ("id", "env_id", "difficulty", "split", "answer", "verifier")
    return [{name: columns[name][at] for name in names} | {"prompt": ""} for at in range(len(columns["verifier"]))]
