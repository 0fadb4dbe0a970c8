"""What an evaluation is to play, and whether that goes on with an earlier run."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from rlvr_envs.core.problem import Problem
from rlvr_envs.core.prompts import question_of
from rlvr_envs.core.revisions import changes, revisions_of
from rlvr_envs.data.data_files import DataFile
from rlvr_envs.evaluation.stored import Header, differences
from rlvr_verifiers.errors import UsageError

_FROM_LOADING = ("data_options", "rows_skipped", "count")


@dataclass(frozen=True)
class Plan:
    problems: Sequence[Problem]
    settings: dict[str, Any]
    files: Sequence[DataFile] = ()
    """They hold the problems, in order. Generated ones have none."""

    @property
    def episodes(self) -> int:
        return len(self.problems) * int(self.settings["samples"])

    def files_by_id(self) -> dict[str, str]:
        return {problem.id: file.name for file in self.files for problem in file.problems}

    def resuming(self, earlier: Header, stored: Sequence[Problem], folder: Path) -> "Plan":
        """The plan to go on with. Raises if it would mix two measurements."""
        plan = self._as_loaded_before(earlier, stored) if self._was_loaded_otherwise(earlier, stored) else self
        for name, (before, now) in differences(earlier.settings, json.loads(json.dumps(plan.settings))).items():
            raise UsageError(f"this run began with {name} = {before!r}, so it cannot resume with {now!r}")
        if list(stored) == list(plan.problems):
            return plan
        if plan._was_only_revised(stored):
            return plan._with_problems(stored)
        changed = changes(revisions_of(stored), revisions_of(plan.problems), "there", "here")
        why = f" ({changed})" if changed else ""
        raise UsageError(f"{folder} holds a run on other problems{why}, so it cannot resume; choose another --out")

    def _was_only_revised(self, stored: Sequence[Problem]) -> bool:
        """Whether the same settings now generate other problems only because their tasks have been mended."""
        from_files = {problem.id for file in self.files if file.path for problem in file.problems}
        return len(stored) == len(self.problems) and all(
            old == new or (old.env_id == new.env_id and old.revision != new.revision and new.id not in from_files)
            for old, new in zip(stored, self.problems, strict=True)
        )

    def _with_problems(self, stored: Sequence[Problem]) -> "Plan":
        in_place_of = {new.id: old for old, new in zip(stored, self.problems, strict=True)}
        files = [replace(file, problems=[in_place_of[each.id] for each in file.problems]) for file in self.files]
        return Plan(stored, self.settings, files)

    def _was_loaded_otherwise(self, earlier: Header, stored: Sequence[Problem]) -> bool:
        """Whether release 0.1.0 stored these questions. It gave them other verifiers, and left fewer rows out."""
        if len(self.files) != 1 or not earlier.settings.get("data") or earlier.data_files is not None:
            return False
        questions = {question_of(each.prompt) for each in stored}
        found = sum(question_of(each.prompt) in questions for each in self.problems)
        return found > 0 and len(self.problems) <= len(stored) <= found + self.files[0].rows_skipped

    def _as_loaded_before(self, earlier: Header, stored: Sequence[Problem]) -> "Plan":
        settings = self.settings | {name: earlier.settings.get(name) for name in _FROM_LOADING}
        file = replace(self.files[0], problems=stored, rows_skipped=settings["rows_skipped"] or 0)
        return Plan(stored, settings, [file])
