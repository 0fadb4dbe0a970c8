"""The world of MinesweeperGame."""

from rlvr_envs.core.demonstration import GamePlayer
from rlvr_envs.worlds.games.game import Game
from rlvr_envs.worlds.games.sweeping import safe_cells
from rlvr_verifiers.reading.cells import Place
from rlvr_verifiers.rules.games.minesweeper_game import MinesweeperGameChecker


class MinesweeperGameWorld(Game[MinesweeperGameChecker]):
    def __init__(self, rules: MinesweeperGameChecker) -> None:
        super().__init__(rules)
        self.named: dict[Place, None] = {}

    def act(self, action: str) -> str:
        places, earlier = self.rules.read(action), list(self.named)
        self.named |= dict.fromkeys(places)
        self.answer = ", ".join(map(str, self.named))
        opened = self.rules.opened(self.named)
        if not opened.issuperset(self.named):
            self.done = True
            return "You open a mine."
        if self.rules.strict and self.rules.guessed(places, earlier):
            self.done = True
            return "You name a cell that could have been a mine."
        self.done = len(opened) == len(self.rules.counts)
        return self.rules.view(opened)

    def advice(self) -> str:
        return "Name cells as (row, column)."

    def oracle(self) -> str:
        return ", ".join(map(str, sorted(self.rules.counts.keys() - self.rules.opened(self.named))))

    def demonstrate(self, prompt: str) -> GamePlayer:
        mines: set[Place] = set()
        while True:
            numbers = {place: self.rules.counts[place] for place in self.rules.opened(self.named)}
            reasoning, safe = safe_cells(self.rules.size, numbers, mines)
            if not safe:
                return
            yield reasoning, ", ".join(map(str, safe))
