"""A callback that ties a curriculum to a TRL trainer."""

from collections.abc import Mapping, Sequence
from typing import Any

from accelerate.utils import gather_object
from transformers import TrainerCallback

from rlvr_envs.adapters._trl_rollouts import POSITION, PROBLEM
from rlvr_envs.curricula.curriculum import Curriculum
from rlvr_envs.episodes.result import Result
from rlvr_verifiers.errors import UsageError

_KEY = "rlvr_curriculum"


class CurriculumCallback(TrainerCallback):
    """The curriculum's state rides in the trainer's, and so in every checkpoint."""

    def __init__(self, curriculum: Curriculum) -> None:
        self.curriculum = curriculum

    def on_train_begin(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        if args.shuffle_dataset:
            raise UsageError("a curriculum needs shuffle_dataset=False, or TRL draws 1,000 problems ahead of it")
        if _KEY in state.stateful_callbacks:
            self.curriculum.load_state_dict(state.stateful_callbacks[_KEY])

    def on_step_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        state.stateful_callbacks[_KEY] = self.curriculum.state_dict()

    def report(self, results: Sequence[Result], columns: Mapping[str, Any]) -> None:
        """Every process takes every verdict, since each draws the whole stream and a group may span several."""
        if POSITION not in columns:  # Rows for evaluation.
            return
        own = zip(columns[POSITION], columns[PROBLEM], (result.right_at_once for result in results), strict=True)
        groups: dict[int, tuple[Any, list[bool]]] = {}
        for position, problem, correct in gather_object(list(own)):
            groups.setdefault(position, (problem, []))[1].append(correct)
        for problem, verdicts in groups.values():
            self.curriculum.update(problem, verdicts)
        if log_metric := columns.get("log_metric"):
            for env_id, levels in self.curriculum.levels.items():
                log_metric(f"rlvr/top_level/{env_id}", levels[-1])
