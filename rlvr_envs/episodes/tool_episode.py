"""One attempt at a problem with tools."""

from dataclasses import replace
from typing import Any

from rlvr_envs.core.gate import Ledger
from rlvr_envs.core.play import Play
from rlvr_envs.core.problem import Problem, naming
from rlvr_envs.core.prompts import TOOLS_HEADING
from rlvr_envs.core.tool_world import ToolWorld
from rlvr_envs.core.tools.bodies import FORM, Call
from rlvr_envs.core.tools.calls import Action, calls_in
from rlvr_envs.core.tools.toolbox import Result, Toolbox, messages_of, observation_of
from rlvr_verifiers.extraction import NoAnswer, skipping_thought
from rlvr_verifiers.limits import MAX_ANSWER_CHARACTERS, OverLimit
from rlvr_verifiers.scoring import judge_answer
from rlvr_verifiers.spec import Spec
from rlvr_verifiers.verdict import Verdict


class ToolEpisode:
    def __init__(self, problem: Problem, spec: Spec, world: ToolWorld[Any]) -> None:
        self.problem, self.spec, self.world = problem, spec, world
        self._play = Play.of(spec.play)
        self._ledger = Ledger(self._play.gate, world.milestones)
        self._max_turns = self._play.max_turns or world.max_turns
        self._has_called = False
        self.turns = 0
        self.verdict: Verdict | None = None
        """Set once the episode has ended. Its reward is the whole episode's."""
        self.truncated = False
        self.reward = 0.0
        """For the last step."""
        self.info: dict[str, Any] = {"tools": self._toolbox.schemas()}

    @property
    def _toolbox(self) -> Toolbox:
        return Toolbox(self.world.tools())

    def prompt(self) -> str:
        """The problem's question, with the instructions that fit this episode's settings."""
        question = self.problem.prompt.rpartition(TOOLS_HEADING)[0] or self.problem.prompt
        ending = f"You have {self._max_turns} turns. Call submit when you are done."
        return question + self._toolbox.instructions(self._play.native, ending)

    def step(self, action: Action) -> str:
        results: list[Result] = []
        try:
            calls, fault = calls_in(action, self.spec.thinking), "No tool call found."
        except (NoAnswer, OverLimit) as reason:
            calls, fault = [], f"No call was run. {reason}"
        if calls:
            with naming(self.problem):
                results = self._toolbox.run(calls, lambda: self.world.done)
        how = "Call a tool" if self._play.native else f"Call a tool like this: {FORM}"
        observation = observation_of(results) or f"{fault} {how}. Call submit when you are done."
        valid_calls = sum(result.is_valid for result in results)
        self._has_called |= bool(valid_calls)
        paid = self._ledger.record_turn(valid_calls, self.world.reached)
        self.turns, self.reward, self.info = self.turns + 1, 0.0, {}
        if self.world.done or self.turns >= self._max_turns:
            note = f"\n\n{'No turns are left. ' * (not self.world.done)}{self.settle().feedback}"
        else:
            note = f"\n\nTurns left: {self._max_turns - self.turns}."
        self.reward += paid
        self.info["valid_calls"] = valid_calls
        if self._play.native:
            self.info["messages"] = messages_of(results, self.turns, observation + note, note)
        return observation + note

    def settle(self) -> Verdict:
        """End the episode here, and judge the state that it has reached."""
        if self.verdict is None:
            self.truncated = not self.world.done
            outcome, verdict = self._judge()
            self.reward, self.info = self._ledger.close(outcome, verdict.reward)
            self.verdict = replace(verdict, reward=self.reward + self.info["reward_parts"]["calls"])
        return self.verdict

    def oracle(self) -> str:
        call = Call(*(self.world.oracle() or ("submit", {"answer": self.problem.answer})))
        return skipping_thought(call.text(), self.spec.thinking)

    def _judge(self) -> tuple[str, Verdict]:
        if not self._has_called or (self.truncated and self._play.gate.on_truncation == "unsubmitted"):
            feedback = "Nothing was submitted." if self._has_called else "No valid call was made."
            return "unsubmitted", Verdict(False, 0.0, "no_answer", None, feedback)
        if not (answer := self.world.final_answer()) or answer.isspace():
            return "empty", Verdict(False, 0.0, "no_answer", None, "There is no answer and no change.")
        if answer is self.world.answer and len(answer) > MAX_ANSWER_CHARACTERS:
            feedback = str(OverLimit("characters in an answer", MAX_ANSWER_CHARACTERS))
            return "failing", Verdict(False, 0.0, "limit", None, feedback)
        with naming(self.problem):
            verdict = judge_answer(self.spec, answer)
        return "passing" if verdict else "failing", verdict
