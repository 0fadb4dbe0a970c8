"""A reward manager for verl."""

import asyncio
from typing import Any

from verl.experimental.reward_loop.reward_manager.base import RewardManagerBase

from rlvr_envs.adapters._templates import opened_by_ids, text_of_ids
from rlvr_envs.adapters.verl import IS_WHOLE


class RewardManager(RewardManagerBase):
    """Gives `compute_score` the whole reply. verl's own managers drop its special tokens, and ignore the prompt."""

    def __init__(self, config: Any, tokenizer: Any, compute_score: Any, **_: Any) -> None:
        super().__init__(config, tokenizer, compute_score)

    async def run_single(self, data: Any) -> dict[str, Any]:
        scores = await asyncio.to_thread(self._scores, data[-1:][0])
        return {"reward_score": scores["score"], "reward_extra_info": scores}

    def _scores(self, row: Any) -> Any:
        prompt, response, is_used = row.batch["prompts"], row.batch["responses"], row.batch["attention_mask"].bool()
        opened = opened_by_ids(self.tokenizer, prompt[is_used[: len(prompt)]].tolist())
        columns = row.non_tensor_batch
        return self.compute_score(
            data_source=columns["data_source"],
            solution_str=opened + text_of_ids(self.tokenizer, response[is_used[len(prompt) :]].tolist()),
            ground_truth=columns["reward_model"]["ground_truth"],
            extra_info={**(columns.get("extra_info") or {}), IS_WHOLE: True},
        )
