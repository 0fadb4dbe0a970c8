"""One attempt at one problem, in one turn or several."""

import json
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from typing import Any, cast, get_args

from rlvr_envs.core.play import Play
from rlvr_envs.core.problem import Problem, naming, spec_of
from rlvr_envs.core.registry import find
from rlvr_envs.core.world import World
from rlvr_envs.episodes.tool_episode import ToolEpisode
from rlvr_verifiers.code.base import CodeVerifier
from rlvr_verifiers.errors import SpecError, UsageError
from rlvr_verifiers.extraction import NoAnswer, extract, reply_giving, skipping_thought
from rlvr_verifiers.limits import OverLimit
from rlvr_verifiers.scoring import judge_answer, judge_reply
from rlvr_verifiers.spec import Spec
from rlvr_verifiers.verdict import Verdict, Wrong
from rlvr_verifiers.verifier import Verifier


class Episode:
    def __init__(self, problem: Problem, spec: Spec, world: type[World[Any]] | None) -> None:
        self.problem, self.spec = problem, spec
        self.world = world(self.spec.verifier) if world else None
        if self.world:
            self.world.reference = problem.answer
        self.turns = 0
        self.verdict: Verdict | None = None
        """Set once the episode has ended."""
        self.truncated = False
        self.info: dict[str, Any] = {}

    @property
    def reward(self) -> float:
        """For the last step."""
        return 0.0 if self.verdict is None else self.verdict.reward

    def step(self, reply: str) -> str:
        """Take a reply and return the observation."""
        if self.world is None:
            with naming(self.problem):
                self.verdict = judge_reply(self.spec, reply)
            return self.verdict.feedback
        try:
            observation = self.world.act(extract(self.spec, reply))
        except (NoAnswer, OverLimit, Wrong) as reason:
            observation = f"Invalid move. {reason} {self.world.advice()}".rstrip()
        self.turns += 1
        turns_left = self.world.max_turns - self.turns
        if self.world.done or turns_left <= 0:
            ending = "" if self.world.done else "No turns are left. "
            return f"{observation}\n\n{ending}{self.settle().feedback}"
        return f"{observation}\n\nTurns left: {turns_left}."

    def settle(self) -> Verdict:
        """End the episode here, and judge the state that it has reached."""
        if self.verdict is None:
            self.truncated = not (self.world and self.world.done)
            if self.world and self.world.answer is not None:
                self.verdict = judge_answer(self.spec, self.world.answer)
            else:
                self.verdict = Verdict(False, 0.0, "no_answer", None, "No valid move was made.")
        return self.verdict

    def winning_action(self) -> str:
        return self.world.oracle() if self.world else self.problem.answer

    def oracle(self) -> str:
        return self._reply_with(self.winning_action())

    def demonstration(self) -> str:
        """A reply to learn from. The last turn is the oracle's, so that a tight turn limit still ends in a win."""
        if self.world and self.world.max_turns - self.turns > 1:
            return self._reply_with(self.world.demonstration())
        return self.oracle()

    def _reply_with(self, action: str) -> str:
        if not action:
            what = "program" if isinstance(self.spec.verifier, CodeVerifier) else "answer"
            raise UsageError(f"problem {self.problem.id} has no reference {what}")
        return skipping_thought(reply_giving(action, self.spec.verifier, self.spec.answer_format), self.spec.thinking)


AnyEpisode = Episode | ToolEpisode


def begin(problem: Problem) -> AnyEpisode:
    world = find(problem.env_id).world_class()
    spec = spec_of(problem)
    if world and not isinstance(spec.verifier, _rules_of(cast(type, world))):
        raise SpecError(f"problem {problem.id}: {problem.env_id} cannot be played by a {spec.verifier.kind!r} spec")
    if world is None or issubclass(world, World):
        return Episode(problem, spec, world)
    return ToolEpisode(problem, spec, world(spec.verifier))


@cache
def _rules_of(world: type) -> type:
    """The class in `World[SecretCode]`."""
    bases = (base for parent in world.__mro__ for base in vars(parent).get("__orig_bases__", ()))
    named = (kind for base in bases for kind in get_args(base) if isinstance(kind, type) and issubclass(kind, Verifier))
    return next(named, Verifier)


def with_play(problem: Problem, settings: Mapping[str, Any]) -> Problem:
    """A problem with tools under other settings, with the prompt to match. Any other problem is left as it is."""
    if not find(problem.env_id).has_tools:
        return problem
    if settings:
        Play.of(settings)
        plain = json.loads(json.dumps(dict(settings), default=lambda number: number.item()))
        problem = replace(problem, verifier=problem.verifier | {"play": problem.verifier.get("play", {}) | plain})
    episode = begin(problem)
    assert isinstance(episode, ToolEpisode)
    return replace(problem, prompt=episode.prompt())
