"""The problems of a run: generated, or from a dataset."""

from abc import ABC, abstractmethod
from dataclasses import replace

from rlvr_baselines.config import Config
from rlvr_envs.core.needs import require, require_for
from rlvr_envs.core.options import Files, paths_in
from rlvr_envs.core.play import PLAY_SETTINGS
from rlvr_envs.core.problem import Problem, with_scoring
from rlvr_envs.curricula.curriculum import Curriculum
from rlvr_envs.data.data_files import DataFile, first_problems, load_files, problems_of
from rlvr_envs.data.layout import question_key
from rlvr_envs.data.options import DataOptions
from rlvr_envs.episodes.episode import with_play
from rlvr_envs.sources.generation import distinct_problems, sources_for
from rlvr_envs.sources.selection import shows_images
from rlvr_envs.util.terminal import warn
from rlvr_generators.identity import derive_seed, digest
from rlvr_generators.rng import Rng
from rlvr_generators.task import GenerationError
from rlvr_verifiers.errors import UsageError
from rlvr_verifiers.spec import RewardMode

_VALIDATION_REWARD: RewardMode = "binary"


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
        self.validation_files = self._read(config.eval_data, reading, [], [], _VALIDATION_REWARD)

    @abstractmethod
    def train(self, position: int) -> Problem:
        """The stream is endless, so one position is all the state that it has, beside a curriculum's."""

    @abstractmethod
    def examples(self) -> list[Problem]:
        """One of each env."""

    def validation(self) -> list[Problem]:
        """The same for every seed and every `reward`, so that runs can be compared."""
        return problems_of(self.validation_files) or self._held_out()

    @property
    def has_images(self) -> bool:
        stored = (*getattr(self, "rows", ()), *problems_of(self.validation_files))
        return any(map(shows_images, self.config.env_ids)) or any(problem.image for problem in stored)

    def _held_out(self) -> list[Problem]:
        return []

    def _read(
        self, paths: Files, reading: DataOptions, env_ids: list[str], levels: list[int], reward: RewardMode
    ) -> list[DataFile]:
        play = {name: value for name, value in self.config.knobs.items() if name in PLAY_SETTINGS}

        def ready(problem: Problem) -> Problem:
            return with_scoring(with_play(problem, play) if play else problem, reward=reward)

        files = load_files(paths_in(paths), reading, env_ids, levels)
        require_for(problems_of(files))
        return [replace(file, problems=list(map(ready, file.problems))) for file in files]


def _without_tests(file: DataFile) -> list[Problem]:
    kept = [problem for problem in file.problems if problem.split not in ("test", "held_out")]
    if not kept:
        raise UsageError(f"{file.path} holds only test problems, which are never trained on; give it as eval_data")
    if tests := len(file.problems) - len(kept):
        warn(f"{tests:,} problems of {file.path} are test problems, so they are not trained on.")
    return kept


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
            found = distinct_problems([replace(source, split="validation", reward=_VALIDATION_REWARD)], share, seed=0)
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
        files = self._read(config.data, reading, config.env_ids, config.levels, self.reward)
        self.rows = [problem for file in files for problem in _without_tests(file)]
        self.fingerprint = digest([(problem.prompt + problem.image, problem.answer) for problem in self.rows]).hex()
        self._pass, self._order = -1, self.rows
        if config.hold_out:
            reading = replace(reading, split="validation")
            self.validation_files = self._read(config.data, reading, config.env_ids, config.levels, _VALIDATION_REWARD)
        if self.validation_files:
            seen = {(question_key(problem.question), problem.image) for problem in self.rows}
            self.validation_files = [self._without_seen(file, seen) for file in self.validation_files]
        if config.hold_out:
            self._cut_held_out()

    def train(self, position: int) -> Problem:
        passes, index = divmod(position, len(self.rows))
        if self.config.shuffle and passes != self._pass:
            self._pass, self._order = passes, Rng(derive_seed("shuffle", self.config.seed, passes)).shuffled(self.rows)
        return self._order[index]

    def examples(self) -> list[Problem]:
        return list({problem.env_id: problem for problem in self.rows}.values())

    def _without_seen(self, file: DataFile, seen: set[tuple[str, str]]) -> DataFile:
        unseen = [each for each in file.problems if (question_key(each.question), each.image) not in seen]
        if not unseen:
            raise UsageError(f"every question of {file.path} is also in {self.config.data_names}")
        if repeats := len(file.problems) - len(unseen):
            warn(f"{repeats:,} questions of {file.path} are also trained on, so they are not evaluated.")
        return replace(file, problems=unseen)

    def _cut_held_out(self) -> None:
        """A tenth of a large dataset would take longer than the training."""
        count, held = max(self.config.eval_problems, len(self.validation_files)), len(self.validation())
        self.validation_files = first_problems(self.validation_files, count)
        if held > count and self.config.eval_every:
            warn(f"{count:,} of the {held:,} held-out problems are evaluated; for more, raise eval_problems.")
