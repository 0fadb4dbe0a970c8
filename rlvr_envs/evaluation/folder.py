"""The folder that an evaluation writes."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import msgspec

from rlvr_envs.core.problem import Problem, save_problems
from rlvr_envs.core.revisions import changes, revisions_of
from rlvr_envs.data.data_files import DataFile
from rlvr_envs.data.loading import load_problems
from rlvr_envs.evaluation.journal import Turn
from rlvr_envs.evaluation.plan import Plan
from rlvr_envs.evaluation.playing import Recorder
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
from rlvr_envs.rollout.policy import Reply, Sent
from rlvr_envs.util.files import DataError, check_writable, expanded, write_records, write_whole
from rlvr_envs.util.locks import sole_writer
from rlvr_envs.util.logs import append_row
from rlvr_verifiers.errors import UsageError

_SETTINGS, _REPLIES = "settings.json", "replies.jsonl"


class _Paid(msgspec.Struct):
    episode: int
    turn: int
    reply: Reply


class RunFolder(Recorder):
    """A run grows in the subfolder `unfinished`, so that a failure loses no reply."""

    path: Path

    def __init__(self, path: Path, require_folder: Callable[[], None], tell: Callable[[str], None]) -> None:
        super().__init__()
        self.path, self.unfinished, self._require_folder, self._tell = path, path / UNFINISHED, require_folder, tell
        self._episodes: int | None = None
        """None until the run begins."""
        self._earlier: Path | None = None
        self._has_paid = self._may_replace = False
        self._final_files = [path / name for name in (PROBLEMS, RESULTS, TRANSCRIPTS)]
        # The settings go first, since they are what marks a run that can be resumed.
        self._scratch_files = [self.unfinished / name for name in (_SETTINGS, PROBLEMS, TRANSCRIPTS, _REPLIES)]

    @classmethod
    @contextmanager
    def opened(cls, path: Path, overwrite: bool, resume: bool, tell: Callable[[str], None]) -> Iterator["RunFolder"]:
        """No other run can write to it meanwhile."""
        if resume and overwrite:
            raise UsageError("give --resume or --overwrite, not both")
        if (path := expanded(path)).exists() and not path.is_dir():
            raise DataError(f"{path} is a file, but the results need a folder")
        with sole_writer(path) as require_folder:
            folder = cls(path, require_folder, tell)
            folder._check(overwrite, resume)
            try:
                yield folder
            finally:
                folder._leave()

    def spare(self, files: Sequence[DataFile]) -> None:
        for target in (*self._final_files, *self._scratch_files):
            check_writable(target, True, [file.path for file in files if file.path])

    def begin(self, plan: Plan) -> Plan:
        self._require_folder()
        if self._earlier:
            plan = self._restore(self._earlier, plan)
        else:
            self._remove_unfinished()
        super().begin(plan)
        self._episodes = plan.episodes
        # The logs are written again, so that nothing is appended to half a line.
        save_problems(plan.problems, self.unfinished / PROBLEMS, overwrite=True)
        write_records(self.unfinished / TRANSCRIPTS, self.records.values(), overwrite=True)
        write_records(self.unfinished / _REPLIES, (_reply_row(*item) for item in self.replies.items()), overwrite=True)
        self._write_header()
        return plan

    def keep_reply(self, turn: Turn, reply: Reply) -> None:
        self._has_paid = True
        self._append(_REPLIES, _reply_row(turn, reply))

    def keep_sent(self, sent: Sent) -> None:
        """It is written at once, so that it outlasts a kill."""
        super().keep_sent(sent)
        self._write_header()

    def keep_episode(self, index: int, record: dict[str, Any]) -> None:
        super().keep_episode(index, record)
        self._append(TRANSCRIPTS, record)

    def finish(self, problems: Sequence[Problem], records: list[dict[str, Any]], results: dict[str, Any]) -> None:
        self._require_folder()
        if self._may_replace:
            # Should a write fail, an earlier run's figures must not stand beside this one's transcripts.
            (self.path / RESULTS).unlink(missing_ok=True)
        save_problems(problems, self.path / PROBLEMS, overwrite=self._may_replace)
        write_records(self.path / TRANSCRIPTS, records, self._may_replace)
        write_whole(self.path / RESULTS, [json.dumps(results, indent=2), "\n"], self._may_replace)
        if not results["failed"]:
            self._remove_unfinished()

    def _check(self, overwrite: bool, resume: bool) -> None:
        settings, replies = self.unfinished / _SETTINGS, self.unfinished / _REPLIES
        if settings.exists() and not (resume or overwrite):
            raise DataError(
                f"{self.path} holds an unfinished run; pass --resume to go on, or --overwrite to replace it"
            )
        self._earlier = next((file for file in (settings, self.path / RESULTS) if resume and file.exists()), None)
        if resume and not self._earlier and replies.is_file() and replies.stat().st_size:
            raise DataError(f"{settings} is gone, so the run cannot resume; pass --overwrite to replace its replies")
        self._may_replace = overwrite or self._earlier is not None
        for file in self._final_files:
            check_writable(file, self._may_replace)
        for file in self._scratch_files:
            check_writable(file, self._may_replace or resume)

    def _restore(self, header: Path, wanted: Plan) -> Plan:
        earlier = read_object(header, Header)
        plan = wanted.resuming(earlier, load_problems(header.with_name(PROBLEMS)), self.path)
        self.header["sent"] = msgspec.to_builtins(earlier.sent)
        if plan is not wanted and earlier.data_files is None:
            self.header["data_files"] = None  # Its problems stay those of the older release, for a further resume.
        samples, files, places = plan.settings["samples"], plan.files_by_id(), defaultdict(list)
        for index in range(plan.episodes):
            places[plan.problems[index // samples].id, index % samples].append(index)
        for row in read_rows(header.with_name(TRANSCRIPTS), Transcript, is_log=True):
            if free := places[row.id, row.sample]:
                source = {"file": files[row.id]} if row.id in files else {}
                self.records[free.pop(0)] = {"format_version": FORMAT_VERSION} | row.as_record() | source
        paid = read_rows(header.with_name(_REPLIES), _Paid, is_log=True)
        self.replies = {(row.episode, row.turn): row.reply for row in paid if row.episode not in self.records}
        if self.records:
            self._tell(f"Resuming: {len(self.records):,} of {plan.episodes:,} episodes are done.")
        if plan is not wanted:
            self._tell("An older release began this run, so it goes on with the problems and verifiers that it stored.")
        if changed := changes(revisions_of(plan.problems), revisions_of(wanted.problems), "in this run", "now"):
            self._tell(f"Its scores cannot be compared with a new run's: {changed}.")
        return plan

    def _leave(self) -> None:
        if self._episodes is None:
            return
        if not (self.records or self.replies or self._has_paid):
            self._remove_unfinished()
        with suppress(DataError):
            self._require_folder()
            if self.records and all(file.exists() for file in self._scratch_files):
                self._tell(
                    f"{len(self.records):,} of {self._episodes:,} episodes are saved in {self.unfinished}. "
                    f"To play the rest, repeat the command with --resume --out {self.path} (resume=True in Python)"
                )

    def _write_header(self) -> None:
        write_whole(self.unfinished / _SETTINGS, [json.dumps(self.header, indent=2), "\n"], overwrite=True)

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
