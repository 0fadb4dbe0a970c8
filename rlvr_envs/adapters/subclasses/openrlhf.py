"""An agent for OpenRLHF."""

import asyncio
from typing import Any

import torch
from openrlhf.utils.agent import AgentExecutorBase, AgentInstanceBase, MultiTurnAgentExecutor

from rlvr_envs.adapters._templates import text_between_turns
from rlvr_envs.wrappers.playthrough import Playthrough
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
        play = await asyncio.to_thread(Playthrough, label)

        class Agent(AgentInstanceBase):
            def __init__(self) -> None:
                self._opened = opened_by(prompt)

            async def step(self, states: dict[str, Any], **_: Any) -> dict[str, Any]:
                step = await asyncio.to_thread(play.step, self._opened + states["action_text"])
                feedback = "" if step.done else text_between_turns(hf_tokenizer, step.observation, has_ended=True)
                self._opened = opened_by(feedback)
                return {"rewards": torch.tensor(step.reward), "environment_feedback": feedback, "done": step.done}

        loop = MultiTurnAgentExecutor(Agent)
        with play:
            output = await loop.execute(prompt, label, sampling_params, max_length, hf_tokenizer, llm_engine, images)
            result = await asyncio.to_thread(play.result)
        return {**output, "reward": result.reward, "scores": float(result.correct), "extra_logs": result.metrics()}
