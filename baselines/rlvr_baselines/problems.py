"""What a run trains on, and the validation problems that it never trains on."""

from contextlib import suppress
from dataclasses import replace
from math import ceil
from typing import Any

from rlvr_baselines.config import Config
from rlvr_envs.core.problem import Problem
from rlvr_envs.core.revisions import SPLITS_MOVE, changes, revisions_of
from rlvr_envs.curricula.curriculum import Curriculum
from rlvr_envs.data.data_files import DataFile, first_problems, problems_of
from rlvr_envs.data.layout import question_key
from rlvr_envs.data.problem_set import ProblemSet
from rlvr_envs.data.stored import Stored
from rlvr_envs.sources.generation import Generated, distinct_problems
from rlvr_envs.util.files import DataError
from rlvr_envs.util.terminal import warn
from rlvr_generators.identity import digest
from rlvr_generators.task import GenerationError
from rlvr_verifiers.errors import UsageError
from rlvr_verifiers.spec import RewardMode

_VALIDATION_REWARD: RewardMode = "binary"


class Problems:
    def __init__(self, config: Config) -> None:
        self.config = config
        shaping: dict[str, Any] = {
            "seed": config.seed,
            "knobs": config.knobs,
            "answer_format": None if config.answer_format == "default" else config.answer_format,
            "reward": "dense" if config.reward == "dense" else "binary",
        }
        if config.mix and config.hold_out:
            warn("A mix trains on the train split of each dataset. To train on all of it, pass --no-hold-out.")
        self._training = ProblemSet(
            purpose="training",
            shuffle=config.shuffle,
            envs=config.env,
            data=config.data or None,
            mix=config.mix,
            difficulty=config.levels or None,
            split="train" if config.hold_out else None,
            **shaping | (config.reading if config.datasets else {}),
        )
        self._training.require_playable()
        self.kinds = self._training.kinds
        self.curriculum = None
        if config.has_curriculum:
            settings = shaping | config.curriculum_options
            self.curriculum = Curriculum(config.env, config.curriculum, difficulty=config.levels or None, **settings)
        texts = [(row.prompt + row.image, row.answer) for part in self._stored for row in map(part.shaped, part.rows)]
        self.fingerprint = digest(texts).hex() if texts else ""
        """Of what the settings alone do not fix."""
        self.validation_files = self._validation_files()
        self.revisions: dict[str, int] = {}
        """By env, of the problems that are trained on."""
        for part in self._training.parts:
            self.revisions |= part.revisions()
        evaluated = revisions_of(problems_of(self.validation_files)) if config.eval_data else {}
        if changed := changes(self.revisions, evaluated, "in training", "in eval_data"):
            warn(f"{changed}. {SPLITS_MOVE}, so this run may train on copies of what it evaluates.")

    def train(self, position: int) -> Problem:
        """The stream is endless, so one position is all the state that it has, beside a curriculum's."""
        return self.curriculum.problem(position) if self.curriculum else self._training.at(position)

    def examples(self) -> list[Problem]:
        """One of each env."""
        return [problem for part in self._training.parts for problem in part.examples()]

    def validation(self) -> list[Problem]:
        """The same for every seed and every `reward`, so that runs can be compared."""
        [part, *_] = self._training.parts
        if self.validation_files or isinstance(part, Stored):
            return problems_of(self.validation_files)
        return _held_out(part, self.config.eval_problems)

    @property
    def has_images(self) -> bool:
        in_validation = any(problem.image for problem in problems_of(self.validation_files))
        return in_validation or any(part.with_images() for part in self._training.parts)

    def _validation_files(self) -> list[DataFile]:
        config = self.config
        if config.eval_data:
            settings: dict[str, Any] = config.reading | {"reward": _VALIDATION_REWARD, "knobs": self._training.play}
            answer_format = self._training.options.answer_format if config.datasets else None
            return self._unseen(_files_of(ProblemSet(data=config.eval_data, answer_format=answer_format, **settings)))
        files = self._held_out_files() if config.hold_out else []
        if config.mix:
            return self._of_each_part(files) if config.eval_every else []
        # A tenth of a large dataset would take longer than the training.
        count, held = max(config.eval_problems, len(files)), len(problems_of(files))
        if held > count and config.eval_every:
            warn(f"{count:,} of the {held:,} held-out problems are evaluated; for more, raise eval_problems.")
        return first_problems(files, count)

    def _held_out_files(self) -> list[DataFile]:
        try:
            held_out = ProblemSet(self._training, split="validation", reward=_VALIDATION_REWARD, shuffle=False)
        except DataError as error:
            raise DataError(f"{error}; to train without holding any out, pass --no-hold-out") from None
        return self._unseen(_files_of(held_out))

    def _of_each_part(self, held_out: list[DataFile]) -> list[DataFile]:
        """The parts of a mix share the problems evenly, so that a light one is measured as well as a heavy one."""
        parts = self._training.parts
        share = ceil(self.config.eval_problems / len(parts))
        for part in self._stored if not held_out else ():
            warn(f"{part} is trained on whole, so it is not evaluated.")
        drawn = [DataFile(str(part), None, _held_out(part, share), 0) for part in parts if isinstance(part, Generated)]
        return self._unseen(drawn) + [replace(file, problems=file.problems[:share]) for file in held_out]

    def _unseen(self, files: list[DataFile]) -> list[DataFile]:
        """Without the questions that a dataset has the run train on."""
        if not (files and self._stored):
            return files
        seen = {(question_key(row.question), row.image) for part in self._stored for row in part.rows}
        kept = []
        for file in files:
            unseen = [each for each in file.problems if (question_key(each.question), each.image) not in seen]
            if not unseen:
                raise UsageError(f"every question of {file.label} is also in {' + '.join(self.config.datasets)}")
            if repeats := len(file.problems) - len(unseen):
                warn(f"{repeats:,} questions of {file.label} are also trained on, so they are not evaluated.")
            kept.append(replace(file, problems=unseen))
        return kept

    @property
    def _stored(self) -> list[Stored]:
        return [part for part in self._training.parts if isinstance(part, Stored)]


def _files_of(problems: ProblemSet) -> list[DataFile]:
    problems.require_playable()
    return [file for part in problems.parts if isinstance(part, Stored) for file in part.first(None)]


def _held_out(part: Generated, count: int) -> list[Problem]:
    """A small level gives as many as it has."""
    problems: dict[str, Problem] = {}
    for turn, source in enumerate(part.sources):
        share = len(range(turn, count, len(part.sources)))
        validation = replace(source, split="validation", reward=_VALIDATION_REWARD)
        with suppress(GenerationError):
            for problem in distinct_problems([validation], share, seed=0):
                problems.setdefault(problem.id, problem)
    return list(problems.values())
