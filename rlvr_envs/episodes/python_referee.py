"""The turns in which a model runs Python before it answers."""

from rlvr_envs.core.play import Play
from rlvr_envs.core.problem import Problem
from rlvr_envs.core.tools.calls import Action, as_reply, calls_in
from rlvr_envs.core.tools.fenced_code import fenced_code
from rlvr_envs.core.tools.toolbox import Toolbox, observation_of
from rlvr_envs.episodes.referees import Referee, Turn
from rlvr_verifiers.extraction import NoAnswer
from rlvr_verifiers.limits import OverLimit
from rlvr_verifiers.reading.fences import fenced
from rlvr_verifiers.spec import Spec


class PythonReferee(Referee):
    """It judges nothing itself: the reply that ends the episode is for the env to judge."""

    def __init__(self, problem: Problem, spec: Spec, toolbox: Toolbox, play: Play) -> None:
        super().__init__(problem, spec)
        self.max_turns, self.native, self.tools = play.max_turns or 1, play.native, toolbox.schemas()
        self._toolbox = toolbox
        self._already_run: set[str] = set()

    def instructions(self) -> str:
        ending = f"You have {self.max_turns} turns. Give your final answer in a reply with no call."
        return self._toolbox.instructions(self.native, ending)

    def play(self, reply: Action, is_last: bool) -> Turn:
        try:
            calls = calls_in(reply, self.spec.thinking)
        except (NoAnswer, OverLimit):
            calls = []
        blocks = () if calls else fenced_code(as_reply(reply), self.spec, self._already_run).calls
        if is_last or not (calls or blocks):
            return Turn(None, valid=True, done=not (calls or blocks))
        results = self._toolbox.run(calls or blocks)
        ran = [result.call.arguments for result in results if result.is_valid]
        self._already_run.update(str(arguments.get("code")) for arguments in ran)
        if calls:
            return Turn(observation_of(results), bool(ran), False, len(ran), results)
        # A chat API takes no tool message for a block, which it did not see as a call.
        return Turn("\n".join(fenced(result.text, "output") for result in results), bool(ran), False, len(ran))
