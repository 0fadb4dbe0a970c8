"""Stored rows, as a part of a problem set."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from rlvr_envs.core.problem import Problem, with_scoring
from rlvr_envs.core.revisions import revisions_of
from rlvr_envs.data.data_files import DataFile, first_problems, problems_of
from rlvr_envs.episodes.episode import with_play
from rlvr_envs.util.terminal import warn
from rlvr_generators.identity import derive_seed
from rlvr_generators.rng import Rng
from rlvr_verifiers.errors import UsageError


@dataclass(frozen=True)
class Stored:
    """The rows of some files. Each takes its play and scoring settings when it is drawn, so that all stay compact."""

    files: Sequence[DataFile]
    play: Mapping[str, Any]
    scoring: Mapping[str, Any]
    shuffle_seed: int | None = None
    """With one, each pass over the rows has an order of its own."""
    _orders: dict[int, Sequence[Problem]] = field(default_factory=dict, init=False, compare=False)

    def __str__(self) -> str:
        return " + ".join(file.name for file in self.files)

    @cached_property
    def rows(self) -> list[Problem]:
        return problems_of(self.files)

    def at(self, position: int) -> Problem:
        """After the last row, the first comes again."""
        passes, index = divmod(position, len(self.rows))
        if passes not in self._orders:
            self._orders.clear()
            self._orders[passes] = self._shuffled(self.rows, passes)
        return self.shaped(self._orders[passes][index])

    def first(self, count: int | None) -> list[DataFile]:
        """`count` problems in all, which the files give in turn."""
        files = first_problems([replace(file, problems=self._shuffled(file.problems, 0)) for file in self.files], count)
        return [replace(file, problems=list(map(self.shaped, file.problems))) for file in files]

    def examples(self) -> list[Problem]:
        """One of each env."""
        return list(map(self.shaped, {row.env_id: row for row in self.rows}.values()))

    def revisions(self) -> dict[str, int]:
        """The newest that each env has."""
        return revisions_of(self.rows)

    def with_images(self) -> list[str]:
        """The envs that show an image."""
        return sorted({row.env_id for row in self.rows if row.image})

    def shaped(self, row: Problem) -> Problem:
        return with_scoring(with_play(row, self.play), **self.scoring)

    def without_tests(self) -> "Stored":
        return replace(self, files=list(map(_without_tests, self.files)))

    def _shuffled(self, rows: Sequence[Problem], passes: int) -> Sequence[Problem]:
        if self.shuffle_seed is None:
            return rows
        return Rng(derive_seed("shuffle", self.shuffle_seed, passes)).shuffled(rows)


def _without_tests(file: DataFile) -> DataFile:
    kept = [problem for problem in file.problems if problem.split not in ("test", "held_out")]
    if not kept:
        raise UsageError(
            f"{file.label} holds only test problems, which are never trained on; "
            "give it as eval_data, or to a ProblemSet with purpose='evaluation'"
        )
    if tests := len(file.problems) - len(kept):
        warn(f"{tests:,} problems of {file.label} are test problems, so they are not trained on.")
    return replace(file, problems=kept)
