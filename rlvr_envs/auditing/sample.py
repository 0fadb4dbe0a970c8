"""The problems that one level's checks share."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from time import perf_counter

from rlvr_envs.auditing.findings import AuditSettings, Trial
from rlvr_envs.auditing.watchdog import Watchdog
from rlvr_envs.core.needs import toolchain_of
from rlvr_envs.core.problem import Problem, with_scoring
from rlvr_envs.episodes.episode import Episode, begin
from rlvr_envs.episodes.scoring import verdict_for
from rlvr_envs.sources.source import Drawn, Source
from rlvr_verifiers.extraction import marked
from rlvr_verifiers.verdict import Verdict


@dataclass
class Sample:
    source: Source
    settings: AuditSettings
    watchdog: Watchdog = field(default_factory=Watchdog)
    drawn: list[Drawn] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    seconds: list[float] = field(default_factory=list)
    trials: list[Trial] = field(default_factory=list)
    """Those that the checks have made so far."""

    @property
    def questions(self) -> list[str]:
        return [drawn.draft.question for drawn in self.drawn]

    @property
    def runs_code(self) -> bool:
        """Then scoring is a thousand times slower, and a check should try few replies."""
        return bool(toolchain_of(self.source.task))

    def draw(self) -> None:
        slow = 0
        for index in range(self.settings.draws):
            with self.watchdog.watching("the generator"):
                started = perf_counter()
                self.drawn.append(next(self.source.stream(self.settings.seed, start=index)))
                self.problems.append(self.source.finish(self.drawn[-1]))
                self.seconds.append(perf_counter() - started)
            slow += self.seconds[-1] > self.settings.max_seconds
            if slow > 10 + self.settings.draws // 100:
                return  # The speed check has failed already.

    def play(self, problem: Problem, policy: Callable[[Episode], str]) -> Verdict:
        episode = begin(problem)
        while episode.verdict is None:
            episode.step(policy(episode))
        return episode.verdict

    def reply(self, problem: Problem, text: str) -> Verdict:
        """The verdict on giving the same reply every turn."""
        return self.play(problem, lambda _: text)

    def answer(self, problem: Problem, answer: str) -> Verdict:
        """The verdict under dense reward."""
        dense = with_scoring(problem, reward="dense")
        if self.source.entry.has_tools:  # Then the answer is a final state, not a move.
            return verdict_for(dense, marked(answer, "tags"))
        return self.reply(dense, marked(answer, "tags"))

    def record(self, rule: str, family: str, verdicts: Iterable[Verdict]) -> Trial:
        results = [(verdict.correct, verdict.reward) for verdict in verdicts]
        mean = sum(reward for _, reward in results) / max(1, len(results))
        self.trials.append(Trial(rule, family, len(results), sum(correct for correct, _ in results), mean))
        return self.trials[-1]
