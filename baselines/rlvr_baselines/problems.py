"""The problems of a run."""

from dataclasses import replace

from rlvr_baselines.config import Config
from rlvr_envs.generation import distinct_problems, sources_for
from rlvr_envs.problem import Problem
from rlvr_generators.task import GenerationError


class Problems:
    def __init__(self, config: Config) -> None:
        self.config = config
        self.sources = sources_for(
            config.env_ids,
            config.levels,
            config.knobs,
            answer_format=None if config.answer_format == "default" else config.answer_format,
            reward="dense" if config.reward == "dense" else "binary",
        )

    def train(self, position: int) -> Problem:
        """The stream is endless, so one position is all the state that it has."""
        index, turn = divmod(position, len(self.sources))
        return self.sources[turn].problem(self.config.seed, index)

    def validation(self) -> list[Problem]:
        """The same for every seed, so that runs can be compared. A small level gives as many as it has."""
        problems: dict[str, Problem] = {}
        for turn, source in enumerate(self.sources):
            share = len(range(turn, self.config.eval_problems, len(self.sources)))
            found = distinct_problems([replace(source, split="validation")], share, seed=0)
            try:
                for problem in found:
                    problems.setdefault(problem.id, problem)
            except GenerationError:
                continue
        return list(problems.values())
