"""The folder that an evaluation writes."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

import msgspec

from rlvr_envs.core.problem import Problem, save_problems
from rlvr_envs.data.loading import load_problems
from rlvr_envs.evaluation.journal import JournaledPolicy, Turn
from rlvr_envs.evaluation.plan import Plan
from rlvr_envs.evaluation.stored import (
    FORMAT_VERSION,
    PROBLEMS,
    RESULTS,
    TRANSCRIPTS,
    UNFINISHED,
    Header,
    Transcript,
    read_object,
    read_rows,
)
from rlvr_envs.evaluation.summary import played_in, summarize
from rlvr_envs.rollout.loop import Trajectory
from rlvr_envs.rollout.policy import Policy, PolicyError, Reply, Sent
from rlvr_envs.util.files import DataError, check_writable, expanded, write_records, write_whole
from rlvr_envs.util.locks import sole_writer
from rlvr_envs.util.logs import append_row
from rlvr_envs.util.terminal import warn
from rlvr_envs.util.version import __version__
from rlvr_verifiers.errors import UsageError

_SETTINGS, _REPLIES = "settings.json", "replies.jsonl"
_SECONDS_FOR_REPLIES_IN_FLIGHT = 2


class _Paid(msgspec.Struct):
    episode: int
    turn: int
    reply: Reply


@runtime_checkable
class _Sending(Protocol):
    """A policy whose requests may differ from the settings."""

    def sent(self) -> Sent: ...


class RunFolder:
    """A run grows in the subfolder `unfinished`, so that a failure loses no reply."""

    def __init__(self, path: Path, require_folder: Callable[[], None]) -> None:
        self.path, self.unfinished, self._require_folder = path, path / UNFINISHED, require_folder
        self.records: dict[int, dict[str, Any]] = {}
        self._replies: dict[Turn, Reply] = {}
        self._header: dict[str, Any] = {}
        self._earlier: Path | None = None
        self._has_paid = self._may_replace = False
        # The settings go first, since they are what marks a run that can be resumed.
        self._scratch_files = [self.unfinished / name for name in (_SETTINGS, PROBLEMS, TRANSCRIPTS, _REPLIES)]

    @classmethod
    @contextmanager
    def opened(cls, path: Path, overwrite: bool, resume: bool, inputs: Sequence[Path] = ()) -> Iterator["RunFolder"]:
        """No other run can write to it meanwhile."""
        if resume and overwrite:
            raise UsageError("give --resume or --overwrite, not both")
        if (path := expanded(path)).exists() and not path.is_dir():
            raise DataError(f"{path} is a file, but the results need a folder")
        with sole_writer(path) as require_folder:
            folder = cls(path, require_folder)
            folder._check(overwrite, resume, inputs)
            yield folder

    @property
    def can_resume(self) -> bool:
        """Whether episodes of this run wait in `unfinished`."""
        with suppress(DataError):
            self._require_folder()
            return bool(self.records) and all(file.exists() for file in self._scratch_files)
        return False

    def record(
        self, plan: Plan, policy: Policy, play: Callable[[Plan, Policy], Iterable[Trajectory]]
    ) -> dict[str, Any]:
        """Store the episodes as they end, and return the results. `play` must skip those that are in `records`."""
        self._require_folder()
        if self._earlier:
            plan = self._restore(self._earlier, plan)
        else:
            self._remove_unfinished()
        self._header = {
            "format_version": FORMAT_VERSION,
            "rlvr_version": __version__,
            "settings": plan.settings,
            "data_files": [file.describe() for file in plan.files],
            "sent": None,
        } | self._header
        files, failed = plan.files_by_id(), {}

        def store(turn: Turn, reply: Reply) -> None:
            self._has_paid = True
            self._append(_REPLIES, _reply_row(turn, reply))
            if isinstance(policy, _Sending):
                self._note_sent(policy.sent())

        journal = JournaledPolicy(policy, self._replies, store)
        try:
            self._begin(plan.problems)
            for trajectory in play(plan, journal):
                source = {"file": files[trajectory.problem.id]} if files else {}
                if trajectory.failure:
                    failed[trajectory.index] = _names(trajectory) | source | {"error": trajectory.failure}
                else:
                    self.records[trajectory.index] = transcript(trajectory) | source
                    self._append(TRANSCRIPTS, self.records[trajectory.index])
            self._require_a_reply([failure["error"] for _, failure in sorted(failed.items())])
        except KeyboardInterrupt:
            if is_served := plan.settings.get("engine") == "server":
                warn(f"Waiting up to {_SECONDS_FOR_REPLIES_IN_FLIGHT} s for the replies in flight.")
            journal.drain(_SECONDS_FOR_REPLIES_IN_FLIGHT if is_served else 0)
            raise
        finally:
            if not (self.records or self._replies or self._has_paid):
                self._remove_unfinished()
        return self._finish(plan.problems, [failure for _, failure in sorted(failed.items())])

    def _check(self, overwrite: bool, resume: bool, inputs: Sequence[Path]) -> None:
        settings, replies = self.unfinished / _SETTINGS, self.unfinished / _REPLIES
        if settings.exists() and not (resume or overwrite):
            raise DataError(
                f"{self.path} holds an unfinished run; pass --resume to go on, or --overwrite to replace it"
            )
        self._earlier = next((file for file in (settings, self.path / RESULTS) if resume and file.exists()), None)
        if resume and not self._earlier and replies.is_file() and replies.stat().st_size:
            raise DataError(f"{settings} is gone, so the run cannot resume; pass --overwrite to replace its replies")
        self._may_replace = overwrite or self._earlier is not None
        for file in (self.path / name for name in (PROBLEMS, RESULTS, TRANSCRIPTS)):
            check_writable(file, self._may_replace, inputs)
        for file in self._scratch_files:
            check_writable(file, self._may_replace or resume, inputs)

    def _restore(self, header: Path, wanted: Plan) -> Plan:
        earlier = read_object(header, Header)
        plan = wanted.resuming(earlier, load_problems(header.with_name(PROBLEMS)), self.path)
        self._header["sent"] = msgspec.to_builtins(earlier.sent)
        if plan is not wanted:
            self._header["data_files"] = None  # Its problems stay those of the older release, for a further resume.
        samples, files, places = plan.settings["samples"], plan.files_by_id(), defaultdict(list)
        for index in range(plan.episodes):
            places[plan.problems[index // samples].id, index % samples].append(index)
        for row in read_rows(header.with_name(TRANSCRIPTS), Transcript, is_log=True):
            if free := places[row.id, row.sample]:
                source = {"file": files[row.id]} if files else {}
                self.records[free.pop(0)] = {"format_version": FORMAT_VERSION} | row.as_record() | source
        paid = read_rows(header.with_name(_REPLIES), _Paid, is_log=True)
        self._replies = {(row.episode, row.turn): row.reply for row in paid if row.episode not in self.records}
        return plan

    def _begin(self, problems: Sequence[Problem]) -> None:
        """The logs are written again, so that nothing is appended to half a line."""
        save_problems(problems, self.unfinished / PROBLEMS, overwrite=True)
        write_records(self.unfinished / TRANSCRIPTS, self.records.values(), overwrite=True)
        write_records(self.unfinished / _REPLIES, (_reply_row(*item) for item in self._replies.items()), overwrite=True)
        self._write_header()

    def _require_a_reply(self, errors: Sequence[str]) -> None:
        """A run in which the model wrote nothing has measured nothing."""
        if any(record["replies"] for record in self.records.values()):
            return
        self.records.clear()
        no_room = "no prompt fits the model's context, so nothing is scored; allow a longer one, or lower --max-tokens"
        raise PolicyError(errors[0] if errors else no_room)

    def _finish(self, problems: Sequence[Problem], failed: list[dict[str, Any]]) -> dict[str, Any]:
        records = [record for _, record in sorted(self.records.items())]
        results = self._header | summarize(played_in(records, problems)) | {"failed": failed}
        self._require_folder()
        if self._may_replace:
            # Should a write fail, an earlier run's figures must not stand beside this one's transcripts.
            (self.path / RESULTS).unlink(missing_ok=True)
        save_problems(problems, self.path / PROBLEMS, overwrite=self._may_replace)
        write_records(self.path / TRANSCRIPTS, records, self._may_replace)
        write_whole(self.path / RESULTS, [json.dumps(results, indent=2), "\n"], self._may_replace)
        if not failed:
            self._remove_unfinished()
        return results

    def _note_sent(self, now: Sent) -> None:
        """As soon as it changes, so that it outlasts a kill."""
        before = msgspec.convert(self._header["sent"], Sent | None)
        if (both := now.after(before)) != before:
            self._header["sent"] = msgspec.to_builtins(both)
            self._write_header()

    def _write_header(self) -> None:
        write_whole(self.unfinished / _SETTINGS, [json.dumps(self._header, indent=2), "\n"], overwrite=True)

    def _append(self, name: str, row: dict[str, Any]) -> None:
        self._require_folder()
        append_row(self.unfinished / name, row)

    def _remove_unfinished(self) -> None:
        with suppress(OSError, DataError):  # It may never have been made, or hold files that are not ours.
            self._require_folder()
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
        "answer": trajectory.info["answer"],
        "feedback": trajectory.info["feedback"],
        "cut_off": trajectory.cut_off,
        "out_of_context": trajectory.out_of_context,
        "replies": replies,
        "messages": trajectory.messages,
    }
