"""What the built-in games share."""

from rlvr_envs.core.world import Rules, World


class Game(World[Rules]):
    """A world whose checker holds the turn limit."""

    @property
    def max_turns(self) -> int:
        return int(self.rules.max_turns)  # type: ignore[attr-defined]
