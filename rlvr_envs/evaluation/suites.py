"""Named sets of test problems that never change, so that scores can be compared."""

import hashlib
import json
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec

from rlvr_envs.core.images import pixels_of
from rlvr_envs.core.problem import Problem
from rlvr_envs.sources.generation import distinct_problems, sources_for
from rlvr_generators.identity import digest
from rlvr_generators.task import GenerationError
from rlvr_verifiers.errors import UsageError, require_choice

LISTS, PINS = Path(__file__).with_name("suites.toml"), Path(__file__).with_name("suite_pins.json")
FORMAT_VERSION = 1


class _Part(msgspec.Struct, forbid_unknown_fields=True):
    envs: list[str]
    levels: list[int]
    count: int


@dataclass(frozen=True)
class Suite:
    name: str
    parts: dict[str, _Part]
    """By env id."""
    pins: dict[str, str]

    @property
    def sha256(self) -> str:
        return digest(self.pins).hex()

    def draw(self, env_id: str) -> list[Problem]:
        part = self.parts[env_id]
        sources = sources_for([env_id], part.levels, {}, split="test")
        return list(distinct_problems(sources, part.count * len(sources), seed=0))

    def problems(self, env_id: str) -> list[Problem]:
        if fingerprint(problems := self.draw(env_id)) != self.pins.get(env_id):
            raise GenerationError(
                f"the problems of {env_id} are not those that the suite {self.name} pins, so a score would not be "
                "comparable; reinstall rlvr-envs, or if you have edited the suite run scripts/pin_suites.py"
            )
        return problems


def suites() -> dict[str, Suite]:
    lists = msgspec.convert(tomllib.loads(LISTS.read_text(encoding="utf-8"))["suites"], dict[str, list[_Part]])
    pins = json.loads(PINS.read_bytes())["suites"]
    return {
        name: Suite(name, {env_id: part for part in parts for env_id in part.envs}, pins.get(name, {}))
        for name, parts in lists.items()
    }


def find_suite(name: str) -> Suite:
    """A name without a version means the newest."""
    if successor := tomllib.loads(LISTS.read_text(encoding="utf-8")).get("retired", {}).get(name):
        raise UsageError(
            f"the suite {name} is retired, since its tasks have new revisions; use {successor}, whose scores cannot be "
            "compared with it. To play its problems again, give --data the problems.jsonl of a run on it"
        )
    known = suites()
    oldest_first = sorted(known.values(), key=lambda suite: int(suite.name.rpartition("-v")[2]))
    known |= {suite.name.rpartition("-v")[0]: suite for suite in oldest_first}
    require_choice("--suite", name, sorted(known))
    return known[name]


def fingerprint(problems: Sequence[Problem]) -> str:
    """Of what a model sees and what it should answer. The spec is left out, since a wrong verdict may be corrected."""
    hashed = hashlib.sha256()
    for problem in problems:
        hashed.update(digest(problem.id, problem.difficulty, problem.prompt, problem.answer))
        hashed.update(pixels_of(problem.image).tobytes() if problem.image else b"")
    return hashed.hexdigest()[:16]
