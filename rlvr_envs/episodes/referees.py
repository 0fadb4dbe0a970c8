"""What a reply does in each kind of problem: it is the answer, a move in a world, or calls to tools."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from rlvr_envs.core.gate import Account, Ledger
from rlvr_envs.core.play import Play
from rlvr_envs.core.problem import Problem
from rlvr_envs.core.tool_world import ToolWorld
from rlvr_envs.core.tools.bodies import FORM, Call
from rlvr_envs.core.tools.calls import Action, calls_in
from rlvr_envs.core.tools.toolbox import CallResult, Toolbox, observation_of
from rlvr_envs.core.world import World
from rlvr_verifiers.code.base import CodeVerifier
from rlvr_verifiers.errors import UsageError
from rlvr_verifiers.extraction import NoAnswer, extract, reply_giving, skipping_thought
from rlvr_verifiers.limits import MAX_ANSWER_CHARACTERS, OverLimit
from rlvr_verifiers.scoring import judge_answer, judge_reply
from rlvr_verifiers.spec import Spec
from rlvr_verifiers.verdict import Verdict, Wrong


class Turn(NamedTuple):
    """What one reply did."""

    text: str | None
    """None if only the verdict is to be shown."""
    valid: bool
    done: bool
    valid_calls: int | None = None
    """None for a turn without tools."""
    results: Sequence[CallResult] = ()
    """Those that a chat API wants a tool message for."""
    paid: float = 0.0


class Referee(ABC):
    """Carries out replies and judges where they lead. `Episode` counts the turns and ends the episode."""

    max_turns = 1
    native = False
    """Whether the results of calls are also given as chat messages."""
    tools: list[dict[str, Any]] | None = None
    """The schemas of the tools at the start, if there are tools."""

    def __init__(self, problem: Problem, spec: Spec) -> None:
        spec.require_bare()
        self.problem, self.spec = problem, spec

    @abstractmethod
    def play(self, reply: Any, is_last: bool) -> Turn: ...

    def judge(self, truncated: bool) -> tuple[Verdict, Account | None]:
        """Called once, when the episode ends. The verdict's reward is the whole episode's."""
        return _no_answer("No valid move was made."), None

    def instructions(self) -> str:
        """What the prompt must say of the tools."""
        return ""

    def winning_action(self) -> str:
        return self.problem.answer

    def oracle(self) -> str:
        return self._reply_with(self.winning_action())

    def _reply_with(self, action: str) -> str:
        if not action:
            what = "program" if isinstance(self.spec.verifier, CodeVerifier) else "answer"
            raise UsageError(f"problem {self.problem.id} has no reference {what}")
        return skipping_thought(reply_giving(action, self.spec.verifier, self.spec.answer_format), self.spec.thinking)


class AnswerReferee(Referee):
    """The one reply is the answer."""

    _verdict: Verdict | None = None

    def play(self, reply: str, is_last: bool) -> Turn:
        self._verdict = judge_reply(self.spec, reply)
        return Turn(None, valid=self._verdict.answer is not None, done=True)

    def judge(self, truncated: bool) -> tuple[Verdict, Account | None]:
        return super().judge(truncated) if self._verdict is None else (self._verdict, None)


class MoveReferee(Referee):
    """Each reply holds a move in a `World`."""

    def __init__(self, problem: Problem, spec: Spec, world: World[Any]) -> None:
        super().__init__(problem, spec)
        self.world = world
        world.reference = problem.answer

    @property
    def max_turns(self) -> int:  # type: ignore[override]
        return self.world.max_turns

    def play(self, reply: str, is_last: bool) -> Turn:
        try:
            text, valid = self.world.act(extract(self.spec, reply)), True
        except (NoAnswer, OverLimit, Wrong) as reason:
            text, valid = f"Invalid move. {reason} {self.world.advice()}".rstrip(), False
        return Turn(str(text), valid, self.world.done)

    def judge(self, truncated: bool) -> tuple[Verdict, Account | None]:
        if self.world.answer is None:
            return super().judge(truncated)
        return judge_answer(self.spec, self.world.answer), None

    def winning_action(self) -> str:
        return self.world.oracle()


class ToolReferee(Referee):
    """Each reply calls the tools of a `ToolWorld`, and the reward is gated."""

    def __init__(self, problem: Problem, spec: Spec, world: ToolWorld[Any]) -> None:
        super().__init__(problem, spec)
        self.world, play = world, Play.of(spec.play)
        self.max_turns, self.native = play.max_turns or world.max_turns, play.native
        self.tools = Toolbox(world.tools()).schemas()
        self._ledger = Ledger(play, world.milestones)
        self._has_called = False

    def instructions(self) -> str:
        ending = f"You have {self.max_turns} turns. Call submit when you are done."
        return Toolbox(self.world.tools()).instructions(self.native, ending)

    def play(self, reply: Action, is_last: bool) -> Turn:
        try:
            calls, fault = calls_in(reply, self.spec.thinking), "No tool call found."
        except (NoAnswer, OverLimit) as reason:
            calls, fault = [], f"No call was run. {reason}"
        results = Toolbox(self.world.tools()).run(calls, lambda: self.world.done)
        how = "Call a tool" if self.native else f"Call a tool like this: {FORM}"
        text = observation_of(results) or f"{fault} {how}. Call submit when you are done."
        valid_calls = sum(result.is_valid for result in results)
        self._has_called |= valid_calls > 0
        paid = self._ledger.record_turn(valid_calls, self.world.reached)
        return Turn(text, valid_calls > 0, self.world.done, valid_calls, results, paid)

    def judge(self, truncated: bool) -> tuple[Verdict, Account | None]:
        outcome, verdict = self._outcome(truncated)
        account = self._ledger.close(outcome, verdict.reward)
        return replace(verdict, reward=account.held_back + account.reward_parts["calls"]), account

    def oracle(self) -> str:
        call = Call(*(self.world.oracle() or ("submit", {"answer": self.problem.answer})))
        return skipping_thought(call.text(), self.spec.thinking)

    def _outcome(self, truncated: bool) -> tuple[str, Verdict]:
        if not self._has_called:
            return "unsubmitted", _no_answer("No valid call was made.")
        if truncated and self._ledger.gate.on_truncation == "unsubmitted":
            return "unsubmitted", _no_answer("Nothing was submitted.")
        if not (answer := self.world.final_answer()) or answer.isspace():
            return "empty", _no_answer("There is no answer and no change.")
        if answer is self.world.answer and len(answer) > MAX_ANSWER_CHARACTERS:
            feedback = str(OverLimit("characters in an answer", MAX_ANSWER_CHARACTERS))
            return "failing", Verdict(False, 0.0, "limit", None, feedback)
        verdict = judge_answer(self.spec, answer)
        return "passing" if verdict else "failing", verdict


def _no_answer(feedback: str) -> Verdict:
    return Verdict(False, 0.0, "no_answer", None, feedback)
