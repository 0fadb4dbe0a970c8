"""What a cheap strategy is."""

from collections.abc import Callable, Generator
from dataclasses import dataclass
from typing import Any, Literal, get_args

from rlvr_generators.rng import Rng
from rlvr_verifiers.errors import require_choice

Family = Literal["omission", "greedy", "propagation", "surface"]
Attempt = str | Generator[str, str, None] | None
"""An answer, or None to give up. In a game it is a generator, which yields moves and is sent the observations."""


@dataclass(frozen=True)
class Strategy:
    """A way to answer that skips the skill which a task teaches. The audit fails a task that one of them wins.

    Attributes:
        name: A few words that say what it does, such as "ignore the sales".
        family: "omission" if it solves the problem with one kind of fact left out, "greedy" if it never undoes a
            choice, "propagation" if it applies one rule at a time, or "surface" if it reads the generator's habits.
        play: Takes a draft's `facts` and an `Rng`, and returns an answer without a box, or None to give up. For a
            game it is a generator function, which yields each move and is sent the next observation.
    """

    name: str
    family: Family
    play: Callable[[Any, Rng], Attempt]

    def __post_init__(self) -> None:
        require_choice("family", self.family, get_args(Family))
