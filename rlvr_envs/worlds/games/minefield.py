"""The world of MinesweeperGame."""

from rlvr_envs.worlds.games.game import Game
from rlvr_verifiers.reading.cells import Place
from rlvr_verifiers.rules.games.minesweeper_game import MinesweeperGameChecker, proved_safe


class MinesweeperGameWorld(Game[MinesweeperGameChecker]):
    def __init__(self, rules: MinesweeperGameChecker) -> None:
        super().__init__(rules)
        self.named: dict[Place, None] = {}

    def act(self, action: str) -> str:
        self.named |= dict.fromkeys(self.rules.read(action))
        self.answer = ", ".join(map(str, self.named))
        opened = self.rules.opened(self.named)
        exploded = not opened.issuperset(self.named)
        self.done = exploded or len(opened) == len(self.rules.counts)
        return "You open a mine." if exploded else self.rules.view(opened)

    def advice(self) -> str:
        return "Name cells as (row, column)."

    def oracle(self) -> str:
        return ", ".join(map(str, sorted(self.rules.counts.keys() - self.rules.opened(self.named))))

    def demonstration(self) -> str:
        safe = next(proved_safe(self.rules, self.rules.opened(self.named)), None)
        return ", ".join(map(str, safe)) if safe else self.oracle()
