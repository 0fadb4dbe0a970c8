"""The cheap plans of Sokoban, played in turns."""

from collections.abc import Generator
from dataclasses import replace
from functools import partial

from rlvr_generators.planning.pushing import Room
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.planning import sokoban


def _once(plan: Strategy, room: Room, rng: Rng) -> Generator[str, str, None]:
    yield str(plan.play(room, rng))


def _again_and_again(room: Room, rng: Rng) -> Generator[str, str, None]:
    while True:
        yield f"restart {rng.choice(sokoban.strategies()).play(room, rng)}"


def strategies() -> list[Strategy]:
    return [
        *(replace(plan, play=partial(_once, plan)) for plan in sokoban.strategies()),
        Strategy("restart with another cheap plan in every turn", "greedy", _again_and_again),
    ]
