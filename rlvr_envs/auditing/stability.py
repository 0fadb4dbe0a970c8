"""A seed gives the same problems in other processes, under other hash seeds."""

from collections.abc import Sequence
from contextlib import closing
from functools import partial

from rlvr_envs.auditing.findings import AuditSettings, Finding
from rlvr_envs.auditing.processes import FreshProcesses, ProcessError
from rlvr_envs.core.registry import find
from rlvr_envs.sources.source import Source
from rlvr_generators.identity import digest

_PROBLEMS = 5


def fingerprints(env_id: str, levels: Sequence[int], settings: AuditSettings) -> dict[int, bytes]:
    sources = {level: Source(find(env_id), level, knobs=settings.knobs) for level in levels}
    return {
        level: digest([source.problem(settings.seed, index).to_row() for index in range(_PROBLEMS)])
        for level, source in sources.items()
    }


def stable(env_id: str, levels: Sequence[int], settings: AuditSettings) -> dict[int, Finding]:
    here = fingerprints(env_id, levels, settings)
    # Backwards, so that state carried from one problem to the next shows too.
    backwards = partial(fingerprints, env_id, levels[::-1], settings)
    try:
        with closing(FreshProcesses()) as processes:
            others = [processes.call(env_id, backwards, {"PYTHONHASHSEED": hash_seed}) for hash_seed in ("1", "2")]
    except ProcessError as error:
        return dict.fromkeys(levels, Finding("stable", failure=str(error)))
    failure = "another process gets other problems; look for set order, hash() or global randomness"
    return {
        level: Finding("stable", failure=failure if any(there[level] != here[level] for there in others) else None)
        for level in levels
    }
