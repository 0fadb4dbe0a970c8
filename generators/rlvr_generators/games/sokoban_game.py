"""Sokoban, played in turns."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from rlvr_generators.knobs import knob
from rlvr_generators.planning.sokoban import LEGEND, Sokoban
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.games.sokoban_game import strategies
from rlvr_generators.task import Draft
from rlvr_generators.wording import drawn
from rlvr_verifiers.rules.games.sokoban_game import SokobanGameChecker
from rlvr_verifiers.rules.planning.sokoban import SokobanChecker


@dataclass(frozen=True)
class SokobanGame(Sokoban):
    """Push every box onto a target, some moves a turn, seeing the board after each."""

    example = "U L ..."
    partial_credit = "the share of boxes brought onto targets, above what greedy plans earn"
    split_namespace = "rlvr/Sokoban"

    max_turns: int | None = knob(
        "turns allowed; unset, 8 and 2 for each push, or with rivals 2 and 1 a box, up to 8",
        low=1,
        high=10_000,
        default=None,
    )

    def strategies(self) -> Sequence[Strategy]:
        return strategies()

    def generate(self, rng: Rng) -> Draft:
        puzzle = super().generate(rng)
        assert isinstance(puzzle.verifier, SokobanChecker)
        # With many turns, a player could restart until one of the greedy plans happens to work.
        usual = min(8, 2 + self.boxes) if self.rivals else 8 + 2 * self.pushes
        rows, turns = puzzle.verifier.rows, self.max_turns or usual
        return replace(
            puzzle,
            question=(
                f"Play Sokoban: get every box onto a target within {turns} turns.\n{LEGEND}, O box on a target.\n"
                "A move takes you one cell up (U), down (D), left (L) or right (R). Walking into a box pushes it one "
                "cell on. You cannot pull. Each turn, give one or more moves. To go back to the start first, put the "
                "word restart before them. If a move walks into a wall, or pushes a box into a wall or another box, "
                f"the turn is spent and nothing changes.\n\n{drawn(rows)}"
            ),
            verifier=SokobanGameChecker(rows, turns),
        )
