"""A step's groups. One that teaches nothing is replayed with hints, or replaced, as soon as it ends."""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from rlvr_baselines.batch import Group
from rlvr_baselines.config import Config
from rlvr_baselines.problems import Problems
from rlvr_baselines.ranks import Ranks
from rlvr_baselines.wrapping import Wrappers
from rlvr_envs.core.problem import Problem
from rlvr_envs.rollout.loop import Start, Trajectory
from rlvr_envs.wrappers.base import paid_as_right
from rlvr_envs.wrappers.hints import hint_steps
from rlvr_generators.identity import derive_seed

Wanted = Callable[[Group], bool]
Wrap = Callable[[Problem, int, Wrappers], Problem]
"""Gives a problem the run's wrappers, from a seed and with some changes."""


@dataclass
class Draw:
    """One problem of the stream, and what came of it."""

    position: int
    unaided: Group = field(default_factory=list)
    group: Group = field(default_factory=list)
    """To train on: the unaided one, or a hinted replay that has a right episode."""
    tier: int = 0
    replays: int = 0
    is_kept: bool = True


class Drawing:
    """Each unwanted group is replaced by the stream's next problem, whichever process plays it.

    So the step takes the shortest stretch of the stream that has enough wanted groups, however the episodes are timed.
    """

    def __init__(
        self,
        config: Config,
        problems: Problems,
        ranks: Ranks,
        first: int,
        wrap: Wrap,
        wanted: Wanted | None,
        tiers: int,
    ) -> None:
        """`first` is the step's position in the stream, and `tiers` the longest hint that it may give."""
        self.config, self.problems, self.first = config, problems, first
        self.wrap, self.wanted, self.tiers = wrap, wanted, tiers
        self.draws: dict[int, Draw] = {}
        """Those of this process, by position."""
        self._ticket = ranks.tickets()
        self._waiting: deque[Iterator[Start]] = deque()
        self._ended: dict[int, Group] = {}
        for position in ranks.share(range(first, first + config.problems_per_step)):
            self._draw(position)

    def next_start(self) -> Start | None:
        while self._waiting:
            if start := next(self._waiting[0], None):
                return start
            self._waiting.popleft()
        return None

    def take(self, episode: Trajectory) -> None:
        config = self.config
        draw = self.draws[episode.index // config.group_size]
        self._ended.setdefault(draw.position, []).append(episode)
        if len(self._ended[draw.position]) < config.group_size:
            return
        group = sorted(self._ended.pop(draw.position), key=lambda each: each.sample)
        is_all_wrong = not any(paid_as_right(each.info) for each in group)
        if not draw.tier:
            draw.unaided = draw.group = group
        elif not is_all_wrong:
            draw.group = group
        if is_all_wrong and (tier := self._next_tier(draw)):
            draw.tier, draw.replays = tier, draw.replays + 1
            self._waiting.append(self._starts(draw))
        elif self.wanted and not self.wanted(draw.group):
            draw.is_kept = False
            if (replacements := self._ticket()) <= config.resample_rounds * config.problems_per_step:
                self._draw(self.first + config.problems_per_step + replacements - 1)

    def _draw(self, position: int) -> None:
        self.draws[position] = Draw(position)
        self._waiting.append(self._starts(self.draws[position]))

    def _next_tier(self, draw: Draw) -> int | None:
        """The next one whose hint is longer."""
        problem, tiers = draw.unaided[0].problem, range(draw.tier + 1, self.tiers + 1)
        return next((tier for tier in tiers if hint_steps(problem, tier) != hint_steps(problem, tier - 1)), None)

    def _starts(self, draw: Draw) -> Iterator[Start]:
        config = self.config
        # Each batch's worth of the stream has its own seed, so a problem that comes round again is played anew.
        batch_start = draw.position - (draw.position - self.first) % config.problems_per_step
        if draw.tier:
            seed = derive_seed(config.seed, batch_start + config.problems_per_step, "hint", draw.tier)
            problem = self.wrap(draw.unaided[0].problem, seed, {"hints": {"tier": draw.tier}})
        else:
            seed = derive_seed(config.seed, batch_start)
            problem = self.wrap(self.problems.train(draw.position), seed, {})
        for sample in range(config.group_size):
            yield Start(draw.position * config.group_size + sample, problem, sample, seed)
