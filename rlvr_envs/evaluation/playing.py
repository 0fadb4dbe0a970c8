"""Play a plan's episodes, and sum them up."""

from asyncio import AbstractEventLoop
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from threading import Event
from typing import Any, Protocol, runtime_checkable

import msgspec

from rlvr_envs.core.problem import Problem
from rlvr_envs.core.revisions import revisions_of
from rlvr_envs.data.data_files import DataFile
from rlvr_envs.evaluation.journal import JournaledPolicy, Turn
from rlvr_envs.evaluation.plan import Plan
from rlvr_envs.evaluation.result import EvalResult
from rlvr_envs.evaluation.stored import FORMAT_VERSION
from rlvr_envs.evaluation.summary import played_in, summarize
from rlvr_envs.rollout.loop import Trajectory, rollouts
from rlvr_envs.rollout.policy import Policy, PolicyError, Reply, Sent
from rlvr_envs.util.formats import header
from rlvr_envs.util.terminal import warn

_SECONDS_FOR_REPLIES_IN_FLIGHT = 2


@dataclass(frozen=True)
class Watcher:
    """The caller, who is told how the run goes and may stop it from another thread."""

    on_progress: Callable[[int, int], None]
    on_note: Callable[[str], None]
    loop: AbstractEventLoop | None = None
    """The caller's, if the model's coroutines are to run on it."""
    stop: Event = field(default_factory=Event)


@runtime_checkable
class _Sending(Protocol):
    """A policy whose requests may differ from the settings."""

    def sent(self) -> Sent: ...


class Recorder:
    """Keeps a run in memory. `RunFolder` writes it to disk as well."""

    path: Path | None = None

    def __init__(self) -> None:
        self.header: dict[str, Any] = {}
        self.records: dict[int, dict[str, Any]] = {}
        self.replies: dict[Turn, Reply] = {}
        """Those of an earlier run's unfinished episodes."""

    def spare(self, files: Sequence[DataFile]) -> None:
        """Refuse a run that would write over its own data."""

    def begin(self, plan: Plan) -> Plan:
        """Returns the plan to play, which an earlier run may have changed."""
        files = [file.describe() for file in plan.files]
        own = {"settings": plan.settings, "revisions": revisions_of(plan.problems), "data_files": files, "sent": None}
        self.header = header(FORMAT_VERSION) | own | self.header
        return plan

    def keep_reply(self, turn: Turn, reply: Reply) -> None:
        pass

    def keep_sent(self, sent: Sent) -> None:
        self.header["sent"] = msgspec.to_builtins(sent)

    def keep_episode(self, index: int, record: dict[str, Any]) -> None:
        self.records[index] = record

    def finish(self, problems: Sequence[Problem], records: list[dict[str, Any]], results: dict[str, Any]) -> None:
        pass


def play(plan: Plan, policy: Policy, recorder: Recorder, watcher: Watcher) -> EvalResult:
    """Plays the episodes that the recorder does not hold yet."""

    def keep(turn: Turn, reply: Reply) -> None:
        recorder.keep_reply(turn, reply)
        if isinstance(policy, _Sending):
            before = msgspec.convert(recorder.header["sent"], Sent | None)
            if (both := policy.sent().after(before)) != before:
                recorder.keep_sent(both)

    journal = JournaledPolicy(policy, recorder.replies, keep, watcher.stop)
    files, failures = plan.files_by_id(), {}
    settings = {name: plan.settings[name] for name in ("samples", "seed", "system_prompt")}
    watcher.on_progress(len(recorder.records), plan.episodes)
    try:
        for trajectory in rollouts(journal, plan.problems, skip=set(recorder.records), **settings):
            source = {"file": files[trajectory.problem.id]} if trajectory.problem.id in files else {}
            if trajectory.failure:
                failures[trajectory.index] = _names(trajectory) | source | {"error": trajectory.failure}
            else:
                recorder.keep_episode(trajectory.index, transcript(trajectory) | source)
            watcher.on_progress(len(recorder.records) + len(failures), plan.episodes)
    except PolicyError as error:
        error.episodes = [record for _, record in sorted(recorder.records.items())]
        if error.episodes and recorder.path is None:
            error.add_note("The episodes that ended are in this error's `episodes`. A run with `out=` can resume.")
        raise
    except KeyboardInterrupt:
        if is_worth_waiting := recorder.path is not None and plan.settings["engine"] == "server":
            warn(f"Waiting up to {_SECONDS_FOR_REPLIES_IN_FLIGHT} s for the replies in flight.")
        journal.drain(_SECONDS_FOR_REPLIES_IN_FLIGHT if is_worth_waiting else 0)
        raise
    failed = [failure for _, failure in sorted(failures.items())]
    records = [record for _, record in sorted(recorder.records.items())]
    if not any(record["replies"] for record in records):  # Such a run has measured nothing.
        recorder.records.clear()
        no_room = "no prompt fits the model's context, so nothing is scored; allow a longer one, or lower --max-tokens"
        raise PolicyError(failed[0]["error"] if failed else no_room) from journal.first_cause
    results = recorder.header | summarize(played_in(records, plan.problems)) | {"failed": failed}
    recorder.finish(plan.problems, records, results)
    return EvalResult(results, records, plan.problems, recorder.path)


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
