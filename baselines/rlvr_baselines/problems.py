"""The problems of a run: generated, or from a dataset."""

from abc import ABC, abstractmethod
from dataclasses import replace

from rlvr_baselines.config import Config
from rlvr_envs.curricula.curriculum import Curriculum
from rlvr_envs.data.layout import question_key
from rlvr_envs.data.loading import stored_problems
from rlvr_envs.data.options import DataOptions
from rlvr_envs.episode import with_play
from rlvr_envs.generation import distinct_problems, sources_for
from rlvr_envs.needs import require, require_for
from rlvr_envs.problem import Problem, with_scoring
from rlvr_envs.selection import shows_images
from rlvr_envs.terminal import warn
from rlvr_envs.tools.play import PLAY_SETTINGS
from rlvr_generators.identity import derive_seed, digest
from rlvr_generators.rng import Rng
from rlvr_generators.task import GenerationError
from rlvr_verifiers.errors import UsageError
from rlvr_verifiers.spec import RewardMode


class Problems(ABC):
    kinds = 1
    """How many positions it takes to meet every env and level."""
    fingerprint = ""
    """Of what the settings alone do not fix."""
    curriculum: Curriculum | None = None

    def __init__(self, config: Config) -> None:
        self.config = config
        self.reward: RewardMode = "dense" if config.reward == "dense" else "binary"
        self.reading = DataOptions(
            config.question_column or None,
            config.answer_column or None,
            config.choices_column or None,
            config.verifier or None,
            config.verifier_options or None,
            None if config.answer_format == "default" else config.answer_format,
            skip_bad_rows=config.skip_bad_rows,
        )
        reading = self.reading if config.data else replace(self.reading, answer_format=None)
        self._given_validation = self._read(config.eval_data, reading, [], []) if config.eval_data else []

    @abstractmethod
    def train(self, position: int) -> Problem:
        """The stream is endless, so one position is all the state that it has, beside a curriculum's."""

    @abstractmethod
    def examples(self) -> list[Problem]:
        """One of each env."""

    def validation(self) -> list[Problem]:
        """The same for every seed, so that runs can be compared."""
        return (self._given_validation or self._held_out())[: self.config.eval_problems]

    @property
    def has_images(self) -> bool:
        stored = (*getattr(self, "rows", ()), *self._given_validation)
        return any(map(shows_images, self.config.env_ids)) or any(problem.image for problem in stored)

    def _held_out(self) -> list[Problem]:
        return []

    def _read(self, path: str, reading: DataOptions, env_ids: list[str], levels: list[int]) -> list[Problem]:
        require_for(problems := stored_problems(path, reading, env_ids, levels))
        play = {name: value for name, value in self.config.knobs.items() if name in PLAY_SETTINGS}
        return [with_scoring(with_play(each, play) if play else each, reward=self.reward) for each in problems]


def problems_for(config: Config) -> Problems:
    return _Stored(config) if config.data else _Generated(config)


class _Generated(Problems):
    def __init__(self, config: Config) -> None:
        super().__init__(config)
        self.sources = sources_for(
            config.env_ids, config.levels, config.knobs, answer_format=self.reading.answer_format, reward=self.reward
        )
        require(source.task for source in self.sources)
        self.kinds = len(self.sources)
        if config.has_curriculum:
            self.curriculum = Curriculum(
                config.env_ids,
                config.curriculum,
                difficulty=config.levels,
                seed=config.seed,
                answer_format=self.reading.answer_format,
                reward=self.reward,
                knobs=config.knobs,
                **config.curriculum_options,
            )

    def examples(self) -> list[Problem]:
        return [source.problem(0, 0) for source in self.sources if source.difficulty == min(self.config.levels)]

    def train(self, position: int) -> Problem:
        if self.curriculum:
            return self.curriculum.problem(position)
        index, turn = divmod(position, len(self.sources))
        return self.sources[turn].problem(self.config.seed, index)

    def _held_out(self) -> list[Problem]:
        """A small level gives as many as it has."""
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


class _Stored(Problems):
    def __init__(self, config: Config) -> None:
        super().__init__(config)
        reading = replace(self.reading, split="train" if config.hold_out else None)
        self.rows = self._read(config.data, reading, config.env_ids, config.levels)
        self.fingerprint = digest([(problem.prompt + problem.image, problem.answer) for problem in self.rows]).hex()
        self._pass, self._order = -1, self.rows
        if tests := sum(problem.split == "test" for problem in self.rows):
            warn(f"{config.data} holds {tests:,} problems of the test split, which this run will train on.")
        if config.hold_out:
            reading = replace(reading, split="validation")
            self._given_validation = self._read(config.data, reading, config.env_ids, config.levels)
        self._leave_out_seen()

    def train(self, position: int) -> Problem:
        passes, index = divmod(position, len(self.rows))
        if self.config.shuffle and passes != self._pass:
            self._pass, self._order = passes, Rng(derive_seed("shuffle", self.config.seed, passes)).shuffled(self.rows)
        return self._order[index]

    def examples(self) -> list[Problem]:
        return list({problem.env_id: problem for problem in self.rows}.values())

    def _leave_out_seen(self) -> None:
        seen = {(question_key(problem.prompt), problem.image) for problem in self.rows}
        unseen = [each for each in self._given_validation if (question_key(each.prompt), each.image) not in seen]
        if repeats := len(self._given_validation) - len(unseen):
            if not unseen:
                raise UsageError(f"every question of {self.config.eval_data} is also in {self.config.data}")
            warn(f"{repeats:,} questions of {self.config.eval_data} are also trained on, so they are not evaluated.")
        self._given_validation = unseen
