"""A seed gives the same problems in other processes, under other hash seeds."""

import json
import os
import subprocess
import sys
from collections.abc import Sequence
from typing import Any

from rlvr_envs.auditing.findings import Finding, Settings
from rlvr_envs.core.registry import find
from rlvr_envs.sources.source import Source
from rlvr_generators.identity import digest

_PROBLEMS = 5


def fingerprint(env_id: str, level: int, seed: int, knobs: dict[str, Any]) -> str:
    source = Source(find(env_id), level, knobs=knobs)
    return digest([source.problem(seed, index).to_row() for index in range(_PROBLEMS)]).hex()[:16]


def stable(env_id: str, levels: Sequence[int], settings: Settings) -> dict[int, Finding]:
    here = [fingerprint(env_id, level, settings.seed, settings.knobs) for level in levels]
    findings = dict.fromkeys(levels, Finding("stable"))
    for hash_seed in ("1", "2"):
        child = subprocess.run(
            [sys.executable, "-P", "-m", __name__, json.dumps([env_id, levels, settings.seed, settings.knobs])],
            env=os.environ | {"PYTHONHASHSEED": hash_seed},
            capture_output=True,
            text=True,
            errors="replace",
        )
        if child.returncode:
            reason = child.stderr.strip().rpartition("\n")[2]
            failure = f"a fresh process cannot generate it ({reason}); is it a plugin?"
            return dict.fromkeys(levels, Finding("stable", failure=failure))
        there = json.loads(child.stdout.splitlines()[-1])
        for level, one, other in zip(levels, here, there, strict=True):
            if one != other:
                failure = "another process gets other problems; look for set order, hash() or global randomness"
                findings[level] = Finding("stable", failure=failure)
    return findings


if __name__ == "__main__":
    name, numbers, seed, knobs = json.loads(sys.argv[1])
    # Backwards, so that state carried from one problem to the next shows too.
    prints = [fingerprint(name, number, seed, knobs) for number in reversed(numbers)]
    print("\n" + json.dumps(prints[::-1]))
