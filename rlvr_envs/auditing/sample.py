"""The problems that one level's checks share."""

from collections.abc import Callable
from dataclasses import dataclass, field
from time import perf_counter

from rlvr_envs.auditing.findings import AuditSettings
from rlvr_envs.core.problem import Problem
from rlvr_envs.episodes.episode import Episode, begin
from rlvr_envs.episodes.scoring import verdict_for
from rlvr_envs.sources.source import Source
from rlvr_verifiers.extraction import marked
from rlvr_verifiers.verdict import Verdict


@dataclass
class Sample:
    source: Source
    settings: AuditSettings
    problems: list[Problem] = field(default_factory=list)
    questions: list[str] = field(default_factory=list)
    measures: list[float] = field(default_factory=list)
    seconds: list[float] = field(default_factory=list)

    def draw(self) -> None:
        slow = 0
        for index in range(self.settings.draws):
            started = perf_counter()
            drawn = next(self.source.stream(self.settings.seed, start=index))
            self.problems.append(self.source.finish(drawn))
            self.seconds.append(perf_counter() - started)
            self.questions.append(drawn.draft.question)
            self.measures.append(len(drawn.draft.question) if drawn.draft.measure is None else drawn.draft.measure)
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

    def wins(self, problem: Problem, answer: str) -> bool:
        if self.source.entry.has_tools:  # Then the answer is a final state, not a move.
            return verdict_for(problem, marked(answer, "tags")).correct
        return self.reply(problem, marked(answer, "tags")).correct
