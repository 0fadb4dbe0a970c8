"""An agent loop for verl."""

import asyncio
from functools import cache
from typing import Any
from uuid import uuid4

from verl.experimental.agent_loop.agent_loop import AgentLoopBase, AgentLoopOutput
from verl.utils.profiler import simple_timer

from rlvr_envs.adapters._templates import opened_by_ids, text_between_turns, text_of_ids
from rlvr_envs.adapters.subclasses.verl_dataset import FROM_CURRICULUM, curriculum_file
from rlvr_envs.adapters.verl import scores_of
from rlvr_envs.core.problem import Problem
from rlvr_envs.curricula.curriculum import Curriculum
from rlvr_envs.wrappers.playthrough import Playthrough


@cache
def _curriculum_at(path: str) -> Curriculum:
    return Curriculum.load(path, shared=True)


def _report(path: str, problem: Problem, correct: bool, group_size: int) -> None:
    _curriculum_at(path).update(problem, correct, group_size=group_size)


class AgentLoop(AgentLoopBase):
    """Plays one row of any env. `response_length` covers all turns and observations."""

    async def run(self, sampling_params: dict[str, Any], priority: int = 0, **row: Any) -> Any:
        with await asyncio.to_thread(Playthrough, row["reward_model"]["ground_truth"]) as play:
            output = await self._played(play, list(row["raw_prompt"]), sampling_params, int(priority))
        is_drawn = (row.get("extra_info") or {}).get(FROM_CURRICULUM)
        if is_drawn and (path := curriculum_file(self.data_config.train_files)):
            await asyncio.to_thread(_report, path, play.problem, play.result().right_at_once, self.rollout_config.n)
        return output

    async def _played(
        self, play: Playthrough, messages: list[Any], sampling_params: dict[str, Any], priority: int
    ) -> Any:
        rollout, prompt, request_id = self.rollout_config, await self.ct_build_initial_tokens(messages), uuid4().hex
        ids: list[int] = []
        mask: list[int] = []
        logprobs: list[float] = []
        timings: dict[str, Any] = {}
        extra: dict[str, Any] = {}
        while True:
            with simple_timer("generate_sequences", timings):
                output = await self.server_manager.generate(
                    request_id=request_id,
                    prompt_ids=prompt + ids,
                    sampling_params=dict(sampling_params),
                    priority=priority,
                )
            # The weights' version is reported as the oldest and the newest that an episode has seen.
            extra = output.extra_fields | {key: value for key, value in extra.items() if key != "max_global_steps"}
            sampled = list(output.token_ids[: rollout.response_length - len(ids)])
            reply = opened_by_ids(self.tokenizer, prompt + ids) + text_of_ids(self.tokenizer, sampled)
            ids, mask = ids + sampled, mask + [1] * len(sampled)
            logprobs += (output.log_probs or [])[: len(sampled)]
            with simple_timer("tool_calls", timings):
                step = await asyncio.to_thread(play.step, reply)
            if step.done or play.turns == rollout.multi_turn.max_assistant_turns:
                break
            between = self._between_turns(sampled, step.observation)
            if len(ids) + len(between) >= rollout.response_length:
                break
            ids, mask, logprobs = ids + between, mask + [0] * len(between), logprobs + [0.0] * len(between)
        result = await asyncio.to_thread(play.result)
        return AgentLoopOutput(
            prompt_ids=prompt,
            response_ids=ids,
            response_mask=mask,
            response_logprobs=logprobs if output.log_probs else None,
            routed_experts=None if output.routed_experts is None else output.routed_experts[: len(prompt) + len(ids)],
            multi_modal_data={},
            reward_score=result.reward,
            num_turns=2 * result.turns,
            metrics=timings,
            extra_fields=extra | {"reward_extra_info": scores_of(result), "turn_scores": [], "tool_rewards": []},
        )

    def _has_ended(self, sampled: list[int]) -> bool:
        return bool(sampled) and not self.tokenizer.decode(sampled[-1:], skip_special_tokens=True)

    def _between_turns(self, sampled: list[int], observation: str) -> list[int]:
        """verl's own builder loses the line break after the end token, for a model that it does not know."""
        settings = self.apply_chat_template_kwargs
        text = text_between_turns(self.tokenizer, observation, self._has_ended(sampled), settings)
        return list(self.tokenizer(text, add_special_tokens=False, verbose=False)["input_ids"])
