"""One attempt at one problem, in one turn or several."""

import json
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from typing import Any, cast, get_args

from gymnasium.error import ResetNeeded

from rlvr_envs.core.gate import Account
from rlvr_envs.core.play import Play
from rlvr_envs.core.problem import Problem, naming, spec_of, unwrapped
from rlvr_envs.core.registry import find
from rlvr_envs.core.tools.calls import Action
from rlvr_envs.core.tools.toolbox import messages_of
from rlvr_envs.core.world import World
from rlvr_envs.episodes.referees import AnswerReferee, MoveReferee, Referee, ToolReferee
from rlvr_envs.episodes.step import StepResult
from rlvr_verifiers.errors import SpecError
from rlvr_verifiers.verdict import Verdict
from rlvr_verifiers.verifier import Verifier


class Episode:
    """Counts the turns, says how many are left, and ends the episode. Its referee knows what a reply does."""

    def __init__(self, referee: Referee, turns: int = 0) -> None:
        self.referee, self.problem, self.spec = referee, referee.problem, referee.spec
        self.turns = turns
        self._ending: StepResult | None = None

    @property
    def verdict(self) -> Verdict | None:
        """None until the episode has ended. Its reward is the whole episode's."""
        return self._ending.verdict if self._ending else None

    @property
    def turns_left(self) -> int:
        return self.referee.max_turns - self.turns

    def step(self, reply: Action, *, is_last: bool = False) -> StepResult:
        """Play one reply. With `is_last`, the caller allows no more, so an episode that would go on is truncated."""
        self.require_running()
        with naming(self.problem):
            turn = self.referee.play(reply, is_last or self.turns_left <= 1)
        self.turns += 1
        done = turn.done or is_last or self.turns_left <= 0
        verdict, account, reward, parts = self._judged(not turn.done) if done else (None, None, 0.0, {})
        note, cut_off = f"Turns left: {self.turns_left}.", ""
        if verdict is not None:
            if turn.done:
                note = verdict.feedback
            elif self.turns_left <= 0:
                note = f"No turns are left. {verdict.feedback}"
            else:
                cut_off = f"\n\nThe step limit is reached. {verdict.feedback}"
        observation, messages = note if turn.text is None else f"{turn.text}\n\n{note}", None
        if turn.valid_calls is not None:
            reward, parts = reward + turn.paid, parts | {"calls": turn.paid}
            if self.referee.native:
                messages = messages_of(turn.results, self.turns, observation, f"\n\n{note}")
        result = StepResult(
            observation + cut_off,
            reward,
            parts,
            valid=turn.valid,
            done=done,
            truncated=done and not turn.done,
            verdict=verdict,
            valid_calls=turn.valid_calls,
            messages=messages,
            account=account,
        )
        if done:
            self._ending = result
        return result

    def settle(self) -> StepResult:
        """End the episode here as truncated, and judge its state. One that has ended gives its last result again."""
        if self._ending is None:
            verdict, account, reward, parts = self._judged(truncated=True)
            self._ending = StepResult(
                verdict.feedback, reward, parts, done=True, truncated=True, verdict=verdict, account=account
            )
        return self._ending

    def require_running(self) -> None:
        if self._ending is not None:
            raise ResetNeeded("the episode has ended; call reset()")

    def oracle(self) -> str:
        """A full reply that is a winning next action."""
        return self.referee.oracle()

    def _judged(self, truncated: bool) -> tuple[Verdict, Account | None, float, dict[str, float]]:
        """With the reward that the ending pays, and its parts."""
        with naming(self.problem):
            verdict, account = self.referee.judge(truncated)
        if account is None:
            return verdict, None, verdict.reward, ungated_parts(verdict)
        # The calls were paid for in their own turns.
        return verdict, account, account.held_back, account.reward_parts | {"calls": 0.0}


def ungated_parts(verdict: Verdict) -> dict[str, float]:
    """The outcome is 1 or 0, and dense credit is partial."""
    return {"outcome": float(verdict.correct), "partial": verdict.reward - verdict.correct}


def begin(problem: Problem) -> Episode:
    return Episode(_referee_for(problem))


def _referee_for(problem: Problem) -> Referee:
    world, spec = find(problem.env_id).world_class(), spec_of(problem)
    if world is None:
        return AnswerReferee(problem, spec)
    if not isinstance(spec.verifier, _rules_of(cast(type, world))):
        raise SpecError(f"problem {problem.id}: {problem.env_id} cannot be played by a {spec.verifier.kind!r} spec")
    if issubclass(world, World):
        return MoveReferee(problem, spec, world(spec.verifier))
    return ToolReferee(problem, spec, world(spec.verifier))


@cache
def _rules_of(world: type) -> type:
    """The class in `World[SecretCode]`."""
    bases = (base for parent in world.__mro__ for base in vars(parent).get("__orig_bases__", ()))
    named = (kind for base in bases for kind in get_args(base) if isinstance(kind, type) and issubclass(kind, Verifier))
    return next(named, Verifier)


def with_play(problem: Problem, settings: Mapping[str, Any]) -> Problem:
    """A problem with tools under other settings, with the prompt to match. Any other problem is left as it is."""
    if not (settings and find(problem.env_id).has_tools):
        return problem
    bare, question = unwrapped(problem), problem.question
    changed = with_tools(replace(bare, prompt=question), settings)
    if bare is problem:
        return changed
    # What its wrappers add lies before and after the tools' instructions.
    before, _, after = problem.prompt.rpartition(bare.prompt.removeprefix(question))
    spec = problem.verifier | changed.verifier | {"unwrapped_prompt": changed.prompt}
    return replace(problem, prompt=before + changed.prompt.removeprefix(question) + after, verifier=spec)


def with_tools(problem: Problem, settings: Mapping[str, Any]) -> Problem:
    """Complete a problem with tools whose prompt is still the bare question."""
    if settings:
        Play.of(settings)
        plain = json.loads(json.dumps(dict(settings), default=lambda number: number.item()))
        problem = replace(problem, verifier=problem.verifier | {"play": problem.verifier.get("play", {}) | plain})
    return replace(problem, prompt=problem.prompt + _referee_for(problem).instructions())
