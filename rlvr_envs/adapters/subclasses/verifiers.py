"""A taskset and an env for Prime Intellect's verifiers."""

import asyncio
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

import verifiers.v1 as vf

from rlvr_envs.adapters._problems import problems_for
from rlvr_envs.adapters._rewards import attempt_at, problem_in, results_for, with_unseen_prompts
from rlvr_envs.core.problem import Problem, packed
from rlvr_envs.data.row_layouts import require_tools_as_text
from rlvr_envs.episodes.result import Result
from rlvr_envs.rollout.policy import Reply
from rlvr_envs.wrappers.playthrough import Playthrough
from rlvr_envs.wrappers.stack import with_wrappers

_RESULT = "rlvr_result"


class RlvrTasksetConfig(vf.TasksetConfig):
    """Which problems the taskset holds, and the wrappers that they carry."""

    envs: list[str] = []  # noqa: RUF012
    """Env ids, short names or families."""
    count: int | None = None
    """Distinct problems. Without it, the taskset is endless."""
    data: str | None = None
    """A file or a generated folder, in place of envs."""
    mix: list[str | dict[str, Any]] = []  # noqa: RUF012
    """In place of both: envs and datasets with weights, such as "sudoku:2-4=3" and "gsm8k.jsonl=1"."""
    difficulty: int | str | None = None
    split: str | None = None
    seed: int = 0
    settings: dict[str, Any] = {}  # noqa: RUF012
    """Those of `gym.make`: knobs, answer_format, reward, thinking and gating."""
    wrappers: dict[str, dict[str, Any]] = {}  # noqa: RUF012
    """Each wrapper's name, with a table of its settings."""


class RlvrData(vf.TaskData):
    rlvr_problem: str


class RlvrTask(vf.Task[RlvrData, vf.State, vf.TaskConfig]):
    @property
    def key(self) -> str:
        return str(self.data.id if self.data.idx is None else f"{self.data.id}-{self.data.idx}")

    @vf.reward
    async def reward(self, trace: Any) -> float:
        """Under another env than ours, the replies are played again."""
        if _RESULT in trace.info:
            result = Result(**trace.info[_RESULT])
        else:
            problem = problem_in(self.data.rlvr_problem)
            turns = [_as_written(problem, trace, message) for message in trace.assistant_messages]
            [result] = await asyncio.to_thread(results_for, [attempt_at(problem, turns)])
        trace.record_metrics(result.metrics())
        return result.reward

    async def validate(self, runtime: Any) -> bool:
        return await asyncio.to_thread(self._oracle_wins)

    def _oracle_wins(self) -> bool:
        with Playthrough(self.data.rlvr_problem) as play:
            while not play.done:
                play.step(play.oracle())
            return play.result().correct


class RlvrTaskset(vf.Taskset[RlvrTask, RlvrTasksetConfig]):
    """One task for each generated or stored problem. It scores its replies under any env of the library."""

    def __init__(self, config: RlvrTasksetConfig) -> None:
        super().__init__(config)
        settings = {"mix": config.mix} | config.settings
        self._problems = problems_for(
            config.envs, config.count, config.data, config.difficulty, config.split, config.seed, settings
        )
        self.INFINITE = self._problems.is_endless

    def load(self) -> Iterator[RlvrTask]:
        for drawn in self._problems:
            problem = with_wrappers(drawn, self.config.wrappers, self.config.seed)
            require_tools_as_text(problem, "this adapter")
            name = f"{problem.env_id} {problem.id}"
            data = RlvrData(id=problem.id, name=name, prompt=problem.prompt, rlvr_problem=packed(problem))
            yield RlvrTask(data, self.config.task)


class RlvrEnvConfig(vf.EnvConfig):
    # The library's defaults are a shell for the model, on a remote service. These envs need only plain chat.
    agent: vf.AgentConfig = vf.AgentConfig(harness={"id": "null"}, runtime={"type": "subprocess"})


class RlvrEnv(vf.Env[RlvrEnvConfig]):
    """Plays a task turn by turn, with each observation as a user message."""

    async def run(self, task: RlvrTask, agents: Any) -> None:
        with await asyncio.to_thread(Playthrough, task.data.rlvr_problem) as play:
            async with agents.agent.interaction(task) as interaction:
                segment = await interaction.turn()
                while not segment.terminated:
                    replies = [message for message in segment.messages if isinstance(message, vf.AssistantMessage)]
                    reply = _as_written(play.problem, interaction.trace, replies[-1]) if replies else ""
                    step = await asyncio.to_thread(play.step, reply)
                    if step.done:
                        break
                    segment = await interaction.turn(step.observation)
                interaction.trace.info[_RESULT] = asdict(await asyncio.to_thread(play.result))


def _as_written(problem: Problem, trace: Any, message: Any) -> str:
    calls = [{"name": call.name, "arguments": call.arguments} for call in message.tool_calls or ()]
    reasons = {
        call.finish_reason
        for call in trace.calls
        if call.node is not None and trace.nodes[call.node].message == message
    }
    cut_off = "length" in reasons if reasons else None
    reply = Reply(message.content or "", bool(cut_off), message.reasoning_content or None, tool_calls=calls)
    return with_unseen_prompts([problem], [reply.whole], [cut_off])[0]
