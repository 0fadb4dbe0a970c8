"""The world of MazeWalk."""

from rlvr_envs.core.demonstration import GamePlayer
from rlvr_envs.worlds.games.game import Game
from rlvr_envs.worlds.games.walking import walk
from rlvr_verifiers.reading.moves import STEPS, read_moves
from rlvr_verifiers.rules.games.maze_walk import MazeWalkChecker
from rlvr_verifiers.rules.planning.board import neighbour
from rlvr_verifiers.verdict import Wrong


class MazeWalkWorld(Game[MazeWalkChecker]):
    def __init__(self, rules: MazeWalkChecker) -> None:
        super().__init__(rules)
        self.cell = rules.start

    def act(self, action: str) -> str:
        moves = read_moves(action)
        if len(moves) != 1:
            raise Wrong("Make exactly one move a turn.")
        if (move := moves[0]) not in self._open_moves():
            raise Wrong(f"The way {move} is blocked.")
        self.cell = neighbour(self.cell, move)
        self.answer = f"{self.answer}, {move}" if self.answer else move
        self.done = self.rules.distance[self.cell] == 0
        if self.done:
            return f"You move {move} and reach the goal."
        return f"You move {move}. You see:\n\n{self.rules.view(self.cell)}"

    def advice(self) -> str:
        return f"You can go {' or '.join(self._open_moves())}."

    def oracle(self) -> str:
        return min(self._open_moves(), key=lambda move: self.rules.distance[neighbour(self.cell, move)])

    def demonstrate(self, prompt: str) -> GamePlayer:
        return walk(prompt)

    def _open_moves(self) -> list[str]:
        return [move for move in STEPS if neighbour(self.cell, move) in self.rules.floor]
