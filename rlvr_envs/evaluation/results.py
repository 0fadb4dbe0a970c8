"""The folder that an evaluation writes."""

import json
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from rlvr_envs.evaluation.rollout import Trajectory
from rlvr_envs.evaluation.summary import summarize
from rlvr_envs.files import DataError, check_writable, expanded, json_line, write_records, write_whole
from rlvr_envs.problem import Problem, save_problems
from rlvr_envs.version import __version__

FORMAT_VERSION = 1
_PROBLEMS, _TRANSCRIPTS, _RESULTS, _SETTINGS = "problems.jsonl", "transcripts.jsonl", "results.json", "settings.json"


class RunFolder:
    """A run grows in the subfolder `unfinished`, so that a failure loses no finished episode."""

    def __init__(self, path: Path, overwrite: bool, inputs: Sequence[Path] = ()) -> None:
        self.path, self.overwrite = expanded(path), overwrite
        self.unfinished = self.path / "unfinished"
        self.records: dict[int, dict[str, Any]] = {}
        self._scratch_files = [self.unfinished / name for name in (_PROBLEMS, _TRANSCRIPTS, _SETTINGS)]
        if self.path.exists() and not self.path.is_dir():
            raise DataError(f"{path} is a file, but the results need a folder")
        files = [*(self.path / name for name in (_PROBLEMS, _RESULTS, _TRANSCRIPTS)), *self._scratch_files]
        for file in files:
            check_writable(file, overwrite, inputs)

    def record(
        self, problems: Sequence[Problem], settings: dict[str, Any], trajectories: Iterable[Trajectory]
    ) -> dict[str, Any]:
        """Store the episodes as they end, and return the results."""
        header = {"format_version": FORMAT_VERSION, "rlvr_version": __version__, "settings": settings}
        try:
            save_problems(problems, self.unfinished / _PROBLEMS, overwrite=self.overwrite)
            write_whole(self.unfinished / _SETTINGS, [json.dumps(header, indent=2), "\n"], self.overwrite)
            with (self.unfinished / _TRANSCRIPTS).open("w", encoding="ascii") as journal:
                for trajectory in trajectories:
                    self.records[trajectory.index] = transcript(trajectory)
                    journal.write(json_line(self.records[trajectory.index]))
                    journal.flush()
        finally:
            if not self.records:
                self._remove_unfinished()
        records = [record for _, record in sorted(self.records.items())]
        results = header | summarize(records)
        save_problems(problems, self.path / _PROBLEMS, overwrite=self.overwrite)
        write_records(self.path / _TRANSCRIPTS, records, self.overwrite)
        write_whole(self.path / _RESULTS, [json.dumps(results, indent=2), "\n"], self.overwrite)
        self._remove_unfinished()
        return results

    def _remove_unfinished(self) -> None:
        with suppress(OSError):  # It may never have been made, or hold files that are not ours.
            for file in self._scratch_files:
                file.unlink(missing_ok=True)
            self.unfinished.rmdir()


def transcript(trajectory: Trajectory) -> dict[str, Any]:
    problem, replies = trajectory.problem, [reply.whole for reply in trajectory.replies]
    return {
        "format_version": FORMAT_VERSION,
        "id": problem.id,
        "env_id": problem.env_id,
        "difficulty": problem.difficulty,
        "sample": trajectory.sample,
        "correct": trajectory.info["correct"],
        "reward": trajectory.reward,
        "status": trajectory.info["status"],
        "feedback": trajectory.info["feedback"],
        "cut_off": trajectory.cut_off,
        "out_of_context": trajectory.out_of_context,
        "replies": replies,
        "messages": trajectory.messages,
    }
