"""The folder that an evaluation writes."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from rlvr_envs.evaluation.rollout import Trajectory
from rlvr_envs.evaluation.summary import summarize
from rlvr_envs.files import DataError, check_writable, json_line, write_records, write_whole
from rlvr_envs.problem import Problem, save_problems
from rlvr_envs.version import __version__

FORMAT_VERSION = 1


class RunFolder:
    """Finished episodes go to a journal at once, so that a failed run loses none of them."""

    def __init__(self, path: Path, overwrite: bool) -> None:
        self.path, self.overwrite = path.expanduser(), overwrite
        self.problems, self.transcripts = self.path / "problems.jsonl", self.path / "transcripts.jsonl"
        self.results, self.journal = self.path / "results.json", self.path / "unfinished.jsonl"
        self.records: dict[int, dict[str, Any]] = {}
        if self.path.exists() and not self.path.is_dir():
            raise DataError(f"{path} is a file, but the results need a folder")
        for file in (self.results, self.transcripts, self.problems, self.journal):
            check_writable(file, overwrite)

    def record(self, trajectories: Iterable[Trajectory]) -> None:
        write_whole(self.journal, [], self.overwrite)
        try:
            with self.journal.open("a", encoding="ascii") as journal:
                for trajectory in trajectories:
                    self.records[trajectory.index] = _transcript(trajectory)
                    journal.write(json_line(self.records[trajectory.index]))
                    journal.flush()
        finally:
            if not self.records:
                self.journal.unlink()

    def finish(self, problems: Sequence[Problem], settings: dict[str, Any]) -> dict[str, Any]:
        records = [record for _, record in sorted(self.records.items())]
        results = {
            "format_version": FORMAT_VERSION,
            "rlvr_version": __version__,
            "settings": settings,
            **summarize(records),
        }
        save_problems(problems, self.problems, overwrite=self.overwrite)
        write_records(self.transcripts, records, self.overwrite)
        write_whole(self.results, [json.dumps(results, indent=2), "\n"], self.overwrite)
        self.journal.unlink()
        return results


def _transcript(trajectory: Trajectory) -> dict[str, Any]:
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
