"""How an episode with tools is played and paid. These settings never change which problem is drawn."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from rlvr_envs.core.gate import Gate
from rlvr_envs.core.options import build, section
from rlvr_envs.core.problem import Problem, peek_spec

_tools = section("Tools")


class Play(Gate, frozen=True, kw_only=True):
    tools: Annotated[Literal["text", "native"], _tools("Native leaves the schemas to the chat template.")] = "text"
    max_turns: Annotated[int | None, _tools("Replies in an episode. Default: the task's.", ge=1)] = None

    @classmethod
    def of(cls, settings: Mapping[str, Any]) -> "Play":
        return build(cls, settings) if settings else cls()

    @property
    def native(self) -> bool:
        return self.tools == "native"


PLAY_SETTINGS = Play.__struct_fields__


def play_of(problem: Problem) -> Play:
    """The settings that a problem carries. One without tools has the defaults."""
    return Play.of(peek_spec(problem).get("play", {}))


def split_play(knobs: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """Users give play settings among the knobs. These are the play settings, and the rest."""
    play = {name: knobs[name] for name in PLAY_SETTINGS if name in knobs}
    return play, {name: value for name, value in knobs.items() if name not in play}
