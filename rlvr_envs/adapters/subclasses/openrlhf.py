"""An agent for OpenRLHF."""

import asyncio
from typing import Any

import torch
from openrlhf.utils.agent import AgentExecutorBase, AgentInstanceBase, MultiTurnAgentExecutor

from rlvr_envs.adapters._rewards import problem_in
from rlvr_envs.adapters._templates import text_between_turns
from rlvr_envs.episodes.episode import begin
from rlvr_envs.episodes.result import Result
from rlvr_verifiers.formats.reasoning import opened_by


class AgentExecutor(AgentExecutorBase):
    """OpenRLHF's own loop, given the chat template. An episode that runs out of tokens is judged as it stands."""

    async def execute(
        self,
        prompt: str,
        label: str,
        sampling_params: Any,
        max_length: int,
        hf_tokenizer: Any,
        llm_engine: Any,
        images: Any = None,
    ) -> dict[str, Any]:
        episode = await asyncio.to_thread(begin, problem_in(label))

        class Agent(AgentInstanceBase):
            def __init__(self) -> None:
                self._opened = opened_by(prompt)

            async def step(self, states: dict[str, Any], **_: Any) -> dict[str, Any]:
                step = await asyncio.to_thread(episode.step, self._opened + states["action_text"])
                feedback = "" if step.done else text_between_turns(hf_tokenizer, step.observation, has_ended=True)
                self._opened = opened_by(feedback)
                return {"rewards": torch.tensor(step.reward), "environment_feedback": feedback, "done": step.done}

        loop = MultiTurnAgentExecutor(Agent)
        output = await loop.execute(prompt, label, sampling_params, max_length, hf_tokenizer, llm_engine, images)
        result = await asyncio.to_thread(Result.of_episode, episode)
        return {**output, "reward": result.reward, "scores": float(result.correct), "extra_logs": result.metrics()}
