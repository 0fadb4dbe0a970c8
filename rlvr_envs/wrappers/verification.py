"""Judge an attempt at the problem, in place of solving it."""

import re
import secrets
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import gymnasium as gym

from rlvr_envs.core.problem import Problem, spec_of, with_scoring
from rlvr_envs.core.prompts import INSTRUCTIONS, question_of
from rlvr_envs.episodes.episode import Episode
from rlvr_envs.episodes.referees import AnswerReferee
from rlvr_envs.episodes.scoring import verdict_for
from rlvr_envs.episodes.step import StepResult
from rlvr_envs.wrappers.base import Env, Info, Step, Wrapper, rewritten, takes_one_turn
from rlvr_envs.wrappers.near_misses import near_misses
from rlvr_generators.identity import derive_seed
from rlvr_generators.rng import Rng
from rlvr_verifiers.errors import UsageError, whole_number
from rlvr_verifiers.extraction import NoAnswer, after_thinking, marked, reply_giving
from rlvr_verifiers.general.text import Text
from rlvr_verifiers.limits import OverLimit
from rlvr_verifiers.spec import Spec

_TRIES = 20
_QUESTION = "Do not answer that. Here is an attempt at it:\n\n{}\n\nIs its final answer correct or incorrect?"


@dataclass(frozen=True)
class _Judgement(Text):
    kind = "rlvr.judgement"

    def find_unmarked(self, text: str) -> str:
        return "".join(re.findall(r"(?i)\b(?:not |in)?correct\b", text)[-1:]).lower().replace("not ", "in")


class SelfVerification(Wrapper):
    """Shows the model an attempt at the problem, and pays 1 if it judges that attempt as the verifier does.

    The attempt is the reset option `attempt`, or `attempt_for(problem)`, or by a coin the reference or a near miss.
    """

    layer = 0
    # A hint is about the problem, and would often tell a near miss from the reference.
    excludes = ("SelfVerification", "Hints")
    # The env is never stepped, so the tool would do nothing.
    goes_inside = ("PythonTool",)

    def __init__(self, env: Env, attempt_for: Callable[[Problem], str] | None = None, seed: int | None = None) -> None:
        if not (attempt_for is None or callable(attempt_for)):
            raise UsageError(f"attempt_for must be a function of a problem, not {attempt_for!r}")
        super().__init__(env, attempt_for=attempt_for, seed=seed)
        self._attempt_for = attempt_for or self._made_up
        self._seed = secrets.randbits(63) if seed is None else whole_number("seed", seed)
        self._episode: Episode | None = None
        self._opening: tuple[Any, Info] = "", {}

    @property
    def problem(self) -> Problem:
        """The question about the attempt. `env.unwrapped.problem` is the one that was attempted."""
        return self._started().problem

    def oracle(self) -> str:
        return self._started().oracle()

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, Info]:
        rest, self._episode = dict(options or {}), None
        attempt = rest.pop("attempt", None)
        observation, info = self.env.reset(seed=seed, options=rest)
        self._seed = self._seed if seed is None else seed
        problem = super().problem
        if not takes_one_turn(problem):
            raise UsageError(f"SelfVerification needs single-turn problems, but {problem.env_id} takes several turns")
        if not isinstance(attempt := self._attempt_for(problem) if attempt is None else attempt, str):
            raise UsageError(f"an attempt must be text, not {type(attempt).__name__}")
        # The verdict is on what is shown, and marks of reasoning would confuse a chat template.
        shown = self.attempt = _final_text(attempt)
        truth, spec = "correct" if self._is_right(problem, shown) else "incorrect", spec_of(problem)
        instruction = f"{INSTRUCTIONS[spec.answer_format].format('verdict')} {marked('...', spec.answer_format)}"

        def asking(prompt: str) -> str:
            return f"{question_of(prompt)}\n\n{_QUESTION.format(shown)}\n\n{instruction}"

        judging = Spec(_Judgement(truth), spec.answer_format, spec.thinking)
        posed = replace(
            problem, prompt=asking(problem.prompt), answer=truth, verifier=judging.to_dict(), worked_steps=()
        )
        self._episode = Episode(AnswerReferee(posed, judging))
        self._opening = rewritten(observation, asking), dict(info)
        return self._opening[0], info

    def step(self, action: Any) -> Step:
        return self._ending(self._started().step(action))

    def settle(self) -> Step:
        self._started().require_running()
        return self._ending(self._started().settle())

    def _ending(self, result: StepResult) -> Step:
        observation, identity = self._opening
        feedback, reward, terminated, truncated, info = result.for_gymnasium(identity)
        info["attempt_correct"] = self.problem.answer == "correct"
        if self.env.has_wrapper_attr("report"):  # A mixture, which is never stepped and so would never climb.
            self.env.get_wrapper_attr("report")(info["correct"])
        return rewritten(observation, lambda _: feedback), reward, terminated, truncated, info

    def _made_up(self, problem: Problem) -> str:
        """Fixed by the seed and the problem, so that a group judges one attempt."""
        if not problem.answer:
            raise UsageError(f"problem {problem.id} has no reference answer, so give SelfVerification its attempts")
        rng, spec = Rng(derive_seed("attempt", self._seed, problem.id)), spec_of(problem)
        if rng.chance(0.5):
            return reply_giving(problem.answer, spec.verifier, spec.answer_format)
        misses = near_misses(problem.answer, problem.question, rng, _TRIES)
        # Even a plain failure keeps the two verdicts equally common.
        answers = (*dict.fromkeys(misses), problem.answer[: len(problem.answer) // 2] or "?")
        replies = (reply_giving(answer, spec.verifier, spec.answer_format) for answer in answers)
        return next((reply for reply in replies if not self._is_right(problem, reply)), "")

    def _is_right(self, problem: Problem, reply: str) -> bool:
        sandbox = self.env.get_wrapper_attr("sandbox")
        return verdict_for(with_scoring(problem, thinking=False), reply, sandbox=sandbox).correct

    def _started(self) -> Episode:
        if self._episode is None:
            raise gym.error.ResetNeeded("call reset() first")
        return self._episode


def _final_text(attempt: str) -> str:
    try:
        return after_thinking(attempt, thinking=False).strip()
    except (NoAnswer, OverLimit):
        return ""
