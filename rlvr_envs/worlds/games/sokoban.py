"""The world of SokobanGame."""

import re

from rlvr_envs.worlds.games.game import Game
from rlvr_verifiers.reading.markup import without_markup
from rlvr_verifiers.reading.moves import read_moves
from rlvr_verifiers.rules.games.sokoban_game import SokobanGameChecker

_RESTART = re.compile(r"\A\W{0,3}restart\W{0,3}", re.IGNORECASE)


class SokobanGameWorld(Game[SokobanGameChecker]):
    def __init__(self, rules: SokobanGameChecker) -> None:
        super().__init__(rules)
        self.position = rules.start
        self.moves: list[str] = []

    def act(self, action: str) -> str:
        rest, restarts = _RESTART.subn("", without_markup(action))
        moves = read_moves(rest)
        self.position = self.rules.after(self.rules.start if restarts else self.position, moves)
        self.moves = moves if restarts else self.moves + moves
        self.answer = "".join(move[0] for move in self.moves) or None
        self.done = self.position[1] == self.rules.targets
        return self.rules.view(self.position)

    def advice(self) -> str:
        return "Nothing has changed."

    def oracle(self) -> str:
        return "restart " * bool(self.moves) + self.reference

    def demonstration(self) -> str:
        """The prompt shows the whole board, so the oracle knows nothing that the player cannot see."""
        return self.oracle()
