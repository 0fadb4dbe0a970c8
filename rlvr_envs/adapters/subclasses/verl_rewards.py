"""A reward manager for verl."""

import asyncio
from typing import Any

from verl.experimental.reward_loop.reward_manager.base import RewardManagerBase

from rlvr_envs.adapters._rewards import attempt_at, problem_in, results_for
from rlvr_envs.adapters._templates import opened_by_ids, text_of_ids
from rlvr_envs.adapters.verl import scores_of


class RewardManager(RewardManagerBase):
    """Reads the ids of prompt and reply. verl's own managers drop the special tokens, and never show the prompt."""

    def __init__(self, config: Any, tokenizer: Any, compute_score: Any = None, **_: Any) -> None:
        super().__init__(config, tokenizer, compute_score)

    async def run_single(self, data: Any) -> dict[str, Any]:
        scores = await asyncio.to_thread(self._scores, data[-1:][0])
        return {"reward_score": scores["score"], "reward_extra_info": scores}

    def _scores(self, row: Any) -> dict[str, float]:
        prompt, response, is_used = row.batch["prompts"], row.batch["responses"], row.batch["attention_mask"].bool()
        opened = opened_by_ids(self.tokenizer, prompt[is_used[: len(prompt)]].tolist())
        reply = opened + text_of_ids(self.tokenizer, response[is_used[len(prompt) :]].tolist())
        problem = problem_in(row.non_tensor_batch["reward_model"]["ground_truth"])
        [result] = results_for([attempt_at(problem, [reply])])
        return scores_of(result)
