"""A dataset for verl that follows a curriculum. Its workers and the agent loops meet in the curriculum's file."""

from typing import Any

import torch
from verl.utils.dataset.rl_dataset import RLHFDataset

from rlvr_envs.adapters._problems import require_text
from rlvr_envs.curricula.curriculum import Curriculum
from rlvr_envs.data.row_layouts import VERL_AGENT, row_in
from rlvr_envs.wrappers.stack import with_wrappers
from rlvr_verifiers.errors import UsageError

FROM_CURRICULUM = "from_curriculum"
_NAME_ENDING, _ROWS, _DRAWS_TO_FIT = "curriculum.json", 100_000, 100


def curriculum_file(files: Any) -> str | None:
    names = [files] if isinstance(files, str) else list(files)
    if not any(name.endswith(_NAME_ENDING) for name in names):
        return None
    if len(names) > 1:
        raise UsageError(f"a {_NAME_ENDING} must be the only one of data.train_files")
    return str(names[0])


class CurriculumDataset(RLHFDataset):
    """Draws from a file whose name ends in curriculum.json. Other files, as for validation, are read as usual.

    The problems that it draws carry the wrappers of `data.wrappers`.
    """

    def __init__(
        self, data_files: Any, tokenizer: Any, config: Any, processor: Any = None, max_samples: int = -1
    ) -> None:
        path = curriculum_file(data_files)
        self.curriculum = None if path is None else Curriculum.load(path, shared=True)
        if self.curriculum:
            require_text(self.curriculum)
            if path == curriculum_file(config.get("val_files") or ()):
                raise UsageError("a curriculum changes as it is played, so it cannot be data.val_files")
        elif config.get("wrappers") and not curriculum_file(config.get("train_files") or ()):
            raise UsageError(
                "data.wrappers is for a curriculum; stored rows get theirs from `rlvr generate --wrappers`"
            )
        super().__init__(data_files, tokenizer, config, processor, max_samples)

    def __len__(self) -> int:
        if self.curriculum is None:
            return int(super().__len__())
        return int(self.max_samples) if self.max_samples > 0 else _ROWS

    def __getitem__(self, item: int) -> Any:
        """The next problem, whatever the index. So no order, worker or epoch repeats one."""
        if self.curriculum is None:
            return super().__getitem__(item)
        if item >= len(self):
            raise IndexError(item)
        row = self._next_row(self.curriculum)
        return row | {
            # Only our agent loop reports verdicts.
            "agent_name": VERL_AGENT,
            "extra_info": row["extra_info"] | {FROM_CURRICULUM: True},
            "raw_prompt": row["prompt"],
            "dummy_tensor": torch.tensor([0], dtype=torch.uint8),
            "index": row["extra_info"]["index"],
            "tools_kwargs": {},
            "interaction_kwargs": {},
        }

    def state_dict(self) -> dict[str, Any]:
        """verl's data loader keeps this in its checkpoints."""
        return self.curriculum.state_dict() if self.curriculum else {}

    def load_state_dict(self, saved: dict[str, Any]) -> None:
        if self.curriculum:
            self.curriculum.load_state_dict(saved)

    def _next_row(self, curriculum: Curriculum) -> dict[str, Any]:
        settings = {"tokenize": False, "add_generation_prompt": True, **self.apply_chat_template_kwargs}
        for _ in range(_DRAWS_TO_FIT):
            problem = with_wrappers(curriculum.sample(), self.config.get("wrappers"), curriculum.settings.seed)
            row = row_in("verl", problem, self.config.get("system_prompt"))
            text = self.tokenizer.apply_chat_template(row["prompt"], **settings)
            # verl would cut a longer prompt short, or stop.
            if len(self.tokenizer.encode(text, add_special_tokens=False, verbose=False)) <= self.max_prompt_length:
                return row
        raise UsageError(
            f"{_DRAWS_TO_FIT} prompts in a row exceed data.max_prompt_length ({self.max_prompt_length:,}); "
            "raise it, or give the curriculum lower levels"
        )

    def _download(self, use_origin_parquet: bool = False) -> None:
        if self.curriculum is None:
            super()._download(use_origin_parquet)

    def _read_files_and_tokenize(self) -> None:
        if self.curriculum is None:
            super()._read_files_and_tokenize()
