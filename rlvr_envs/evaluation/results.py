"""The folder that an evaluation writes."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec

from rlvr_envs.data.loading import load_problems
from rlvr_envs.evaluation.guessing import guessing_baselines
from rlvr_envs.evaluation.journal import JournaledPolicy, Turn
from rlvr_envs.evaluation.policy import Policy, PolicyError, Reply
from rlvr_envs.evaluation.rollout import Trajectory
from rlvr_envs.evaluation.stored import (
    FORMAT_VERSION,
    PROBLEMS,
    RESULTS,
    TRANSCRIPTS,
    UNFINISHED,
    Header,
    Transcript,
    differences,
    read_object,
    read_rows,
)
from rlvr_envs.evaluation.summary import by_problem, summarize
from rlvr_envs.files import DataError, check_writable, expanded, json_line, write_records, write_whole
from rlvr_envs.problem import Problem, save_problems
from rlvr_envs.terminal import warn
from rlvr_envs.version import __version__
from rlvr_verifiers.errors import UsageError

_SETTINGS, _REPLIES = "settings.json", "replies.jsonl"
_SECONDS_FOR_REPLIES_IN_FLIGHT = 600


class _Paid(msgspec.Struct):
    episode: int
    turn: int
    reply: Reply


class RunFolder:
    """A run grows in the subfolder `unfinished`, so that a failure loses no reply."""

    def __init__(self, path: Path, overwrite: bool, inputs: Sequence[Path] = (), resume: bool = False) -> None:
        self.path, self.unfinished = expanded(path), expanded(path) / UNFINISHED
        self.records: dict[int, dict[str, Any]] = {}
        self._replies: dict[Turn, Reply] = {}
        self._has_paid = False
        # The settings go first, since they are what marks a run that can be resumed.
        self._scratch_files = [self.unfinished / name for name in (_SETTINGS, PROBLEMS, TRANSCRIPTS, _REPLIES)]
        if resume and overwrite:
            raise UsageError("give --resume or --overwrite, not both")
        if self.path.exists() and not self.path.is_dir():
            raise DataError(f"{path} is a file, but the results need a folder")
        if (self.unfinished / _SETTINGS).exists() and not (resume or overwrite):
            raise DataError(f"{path} holds an unfinished run; pass --resume to go on, or --overwrite to replace it")
        headers = (self.unfinished / _SETTINGS, self.path / RESULTS)
        self._earlier = next((file for file in headers if resume and file.exists()), None)
        self._may_replace = overwrite or self._earlier is not None
        for file in (self.path / name for name in (PROBLEMS, RESULTS, TRANSCRIPTS)):
            check_writable(file, self._may_replace, inputs)
        for file in self._scratch_files:
            check_writable(file, self._may_replace or resume, inputs)

    def record(
        self,
        problems: Sequence[Problem],
        settings: dict[str, Any],
        policy: Policy,
        play: Callable[[Policy], Iterable[Trajectory]],
    ) -> dict[str, Any]:
        """Store the episodes as they end, and return the results. `play` must skip those that are in `records`."""
        header = {"format_version": FORMAT_VERSION, "rlvr_version": __version__, "settings": settings}
        if self._earlier:
            self._restore(self._earlier, problems, json.loads(json.dumps(settings)))
        else:
            self._remove_unfinished()
        failed: dict[int, dict[str, Any]] = {}
        journal = JournaledPolicy(policy, self._replies, self._store_reply)
        try:
            self._begin(problems, header)
            for trajectory in play(journal):
                if trajectory.failure:
                    failed[trajectory.index] = _names(trajectory) | {"error": trajectory.failure}
                else:
                    self.records[trajectory.index] = transcript(trajectory)
                    self._append(TRANSCRIPTS, self.records[trajectory.index])
        except KeyboardInterrupt:
            if settings.get("engine") == "server":
                warn("Waiting for the replies in flight. Press Ctrl-C again to give them up.")
                journal.drain(_SECONDS_FOR_REPLIES_IN_FLIGHT)
            raise
        finally:
            if not (self.records or self._replies or self._has_paid):
                self._remove_unfinished()
        if not self.records:
            raise PolicyError(failed[min(failed)]["error"])
        records = [record for _, record in sorted(self.records.items())]
        scored = {record["id"] for record in records}
        played = by_problem(records, problems, guessing_baselines(each for each in problems if each.id in scored))
        results = header | summarize(played) | {"failed": [failure for _, failure in sorted(failed.items())]}
        save_problems(problems, self.path / PROBLEMS, overwrite=self._may_replace)
        write_records(self.path / TRANSCRIPTS, records, self._may_replace)
        write_whole(self.path / RESULTS, [json.dumps(results, indent=2), "\n"], self._may_replace)
        if not failed:
            self._remove_unfinished()
        return results

    def _restore(self, header: Path, problems: Sequence[Problem], settings: dict[str, Any]) -> None:
        for name, (before, now) in differences(read_object(header, Header).settings, settings).items():
            raise UsageError(f"this run began with {name} = {before!r}, so it cannot resume with {now!r}")
        if load_problems(header.with_name(PROBLEMS)) != problems:
            raise UsageError(f"{self.path} holds a run on other problems, so it cannot resume; choose another --out")
        samples, places = settings["samples"], defaultdict(list)
        for index in range(len(problems) * samples):
            places[problems[index // samples].id, index % samples].append(index)
        for row in read_rows(header.with_name(TRANSCRIPTS), Transcript, is_log=True):
            if free := places[row.id, row.sample]:
                self.records[free.pop(0)] = {"format_version": FORMAT_VERSION} | msgspec.structs.asdict(row)
        paid = read_rows(header.with_name(_REPLIES), _Paid, is_log=True)
        self._replies = {(row.episode, row.turn): row.reply for row in paid if row.episode not in self.records}

    def _begin(self, problems: Sequence[Problem], header: dict[str, Any]) -> None:
        """The logs are written again, so that nothing is appended to half a line."""
        save_problems(problems, self.unfinished / PROBLEMS, overwrite=True)
        write_records(self.unfinished / TRANSCRIPTS, self.records.values(), overwrite=True)
        write_records(self.unfinished / _REPLIES, (_reply_row(*item) for item in self._replies.items()), overwrite=True)
        write_whole(self.unfinished / _SETTINGS, [json.dumps(header, indent=2), "\n"], overwrite=True)

    def _store_reply(self, turn: Turn, reply: Reply) -> None:
        self._has_paid = True
        self._append(_REPLIES, _reply_row(turn, reply))

    def _append(self, name: str, row: dict[str, Any]) -> None:
        with (self.unfinished / name).open("a", encoding="ascii") as log:
            log.write(json_line(row))

    def _remove_unfinished(self) -> None:
        with suppress(OSError):  # It may never have been made, or hold files that are not ours.
            for file in self._scratch_files:
                file.unlink(missing_ok=True)
            self.unfinished.rmdir()


def _reply_row(turn: Turn, reply: Reply) -> dict[str, Any]:
    fields = vars(reply) | {"tokens": reply.tokens and vars(reply.tokens)}
    return {"format_version": FORMAT_VERSION, "episode": turn[0], "turn": turn[1], "reply": fields}


def _names(trajectory: Trajectory) -> dict[str, Any]:
    problem = trajectory.problem
    return {"id": problem.id, "env_id": problem.env_id, "difficulty": problem.difficulty, "sample": trajectory.sample}


def transcript(trajectory: Trajectory) -> dict[str, Any]:
    replies = [reply.whole for reply in trajectory.replies]
    return {
        "format_version": FORMAT_VERSION,
        **_names(trajectory),
        "correct": trajectory.info["correct"],
        "reward": trajectory.reward,
        "status": trajectory.info["status"],
        "feedback": trajectory.info["feedback"],
        "cut_off": trajectory.cut_off,
        "out_of_context": trajectory.out_of_context,
        "replies": replies,
        "messages": trajectory.messages,
    }
