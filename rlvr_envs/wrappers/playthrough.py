"""Play a stored problem under the wrappers that it carries.

The rollout loop, the trainer, the server and every adapter pay through this module, and so they pay alike.
"""

from collections.abc import Mapping, Sequence
from dataclasses import fields, replace
from typing import Any, Self

from rlvr_envs.core.gate import Account
from rlvr_envs.core.problem import Problem, as_problem, takes_turns, unwrapped, wrappers_of
from rlvr_envs.core.tools.calls import Action, has_calls
from rlvr_envs.envs.spaces import text_in
from rlvr_envs.episodes.result import Result
from rlvr_envs.episodes.step import StepResult
from rlvr_envs.wrappers.base import Info, Step
from rlvr_envs.wrappers.stack import opened
from rlvr_verifiers.errors import SpecError, UsageError
from rlvr_verifiers.verdict import Verdict


class Playthrough:
    """One episode of a stored problem, under its wrappers if it has any. Show the model `problem.prompt` first.

    It frees what it holds, such as an interpreter, when the episode ends. To leave one early, use it in a `with` block.

    Args:
        problem: A problem, or a stored row of any layout.
        seed: Fixes the noise of `noisy` and `random`, so each episode needs its own. With None, the noise is new.
    """

    def __init__(self, problem: Problem | Mapping[str, Any] | str, seed: int | None = None) -> None:
        self.problem, self.turns = as_problem(problem), 0
        bare, wrappers = unwrapped(self.problem), wrappers_of(self.problem)
        if "self_verification" in wrappers and not isinstance(wrappers["self_verification"].get("attempt"), str):
            raise SpecError(f"problem {bare.id} has lost the attempt that its prompt shows")
        self._env, _, info = opened(bare, wrappers, seed)
        self.info: Info = info
        """What Gymnasium's `info` would hold, as of the latest step."""
        self.tools: list[dict[str, Any]] | None = info.get("tools")
        """The schemas of the tools, if the episode has any."""
        self.native_tools: list[dict[str, Any]] | None = self._env.get_wrapper_attr("native_tools")
        """The same, if they are to be handed to a chat API because the prompt does not list them."""
        self._paid = 0.0
        self._result: Result | None = None

    @property
    def done(self) -> bool:
        return self._result is not None

    @property
    def lowest_reward(self) -> float:
        """No ending pays less than this, beside what the turns before it were paid."""
        return float(self._env.get_wrapper_attr("lowest_reward"))

    def step(self, reply: Action) -> StepResult:
        """Play one reply, which is a text or, where there are tools, an assistant message."""
        self._require_running()
        step = self._env.step(reply)
        self.turns += 1
        return self._typed(step)

    def settle(self) -> StepResult:
        """End the episode as truncated, as when the model is out of tokens, and pay for it as it stands."""
        self._require_running()
        return self._typed(self._env.get_wrapper_attr("settle")())

    def result(self) -> Result:
        """How the whole episode fared. One that is still running is settled first."""
        if self._result is None:
            self.settle()
        assert self._result is not None
        return self._result

    def oracle(self) -> str:
        """A full reply that is a winning next action."""
        return str(self._env.get_wrapper_attr("oracle")())

    def close(self) -> None:
        self._env.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _require_running(self) -> None:
        if self.done:
            raise UsageError("the episode has ended")

    def _typed(self, step: Step) -> StepResult:
        observation, reward, terminated, truncated, info = step
        self.info, paid_before = info, self._paid
        self._paid += float(reward)
        turn = StepResult(
            text_in(observation),
            float(reward),
            {"calls": float(reward)},
            valid=info.get("valid", True),
            valid_calls=info.get("valid_calls"),
            messages=info.get("messages"),
        )
        if not (terminated or truncated):
            return turn
        self.close()
        verdict = Verdict(info["correct"], self._paid, info["status"], info["answer"], info["feedback"])
        self._result = self._accounted(verdict, info)
        parts = self._result.reward_parts
        account = Account(*(info[field.name] for field in fields(Account))) if "turn_credit" in info else None
        last_parts = parts | {"calls": parts["calls"] - paid_before}
        return replace(turn, reward_parts=last_parts, done=True, truncated=truncated, verdict=verdict, account=account)

    def _accounted(self, verdict: Verdict, info: Info) -> Result:
        if not wrappers_of(self.problem):
            return Result.of_verdict(verdict, max(1, self.turns), info)
        partial_credit = self._env.get_wrapper_attr("partial_credit")
        own = info.get("reward_parts") or {"outcome": verdict.correct, "partial": partial_credit}
        result = Result.of_verdict(verdict, max(1, self.turns), {"reward_parts": own})
        parts = result.reward_parts | {"wrappers": verdict.reward - sum(result.reward_parts.values())}
        return replace(result, reward_parts=parts, attempts=info.get("attempts", 1))


def wrapped_result(problem: Problem, reply: str | Sequence[Any]) -> Result:
    """Judge a reply, or replay a list of replies, under the problem's wrappers. Replies after the end are ignored."""
    is_list = isinstance(reply, list | tuple)
    replies: list[Any] = list(reply) if is_list else [reply]
    if len(replies) > 1 and not takes_turns(problem):
        raise UsageError(f"problem {problem.id} takes one reply, not a list of {len(replies)}")
    if not is_list and takes_turns(unwrapped(problem)) and not has_calls(str(reply)):
        raise UsageError(f"the wrappers of problem {problem.id} pay for its turns, so give a list of replies")
    with Playthrough(problem) as play:
        for turn in replies:
            if play.step(turn).done:
                break
        return play.result()
