"""Confirm that a dataset folder is what its manifest says."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import msgspec

from rlvr_envs.core.demonstration import NoDemonstration
from rlvr_envs.core.problem import Problem, runs_code, spec_of, unwrapped
from rlvr_envs.core.registry import find
from rlvr_envs.core.revisions import changes
from rlvr_envs.data.manifest import CARD, REPORT, SPLIT_NAMES, UNFINISHED, Manifest, read_manifest
from rlvr_envs.data.tables import BATCH_ROWS, RowFile
from rlvr_envs.episodes.scoring import verdict_for
from rlvr_envs.export.building import Build, Run
from rlvr_envs.export.recipe import resolve
from rlvr_envs.export.salt import Salt
from rlvr_envs.util.files import DataError, checksum, json_line, read_records
from rlvr_envs.util.version import __version__
from rlvr_verifiers.errors import SpecError, UsageError
from rlvr_verifiers.extraction import reply_giving, skipping_thought
from rlvr_verifiers.sandbox.settings import in_parallel

FORMAT_VERSION = 1
_FAULTS_SHOWN = 5
_COLUMNS_ADDED_SINCE = (b', "revision": 1', b', "image": "", "revision": 1')
"""How a row ends today, beyond where the rows of earlier releases ended."""


class _Message(msgspec.Struct):
    role: str
    content: str


@dataclass
class Check:
    name: str
    checked: int = 0
    failures: int = 0
    examples: list[str] = field(default_factory=list)

    def note(self, fault: str | None) -> None:
        self.checked += 1
        if fault:
            self.failures += 1
            self.examples = [*self.examples, fault][:_FAULTS_SHOWN]


class Checker:
    def __init__(self, folder: Path, run: Run) -> None:
        if not (manifest := read_manifest(folder)):
            if (folder / UNFINISHED).exists():
                raise DataError(f"{folder} is unfinished; run the same `rlvr generate` command again")
            raise DataError(f"{folder} is not a folder with a manifest from `rlvr generate`")
        self.folder, self.run = folder, run
        self.manifest: Manifest = manifest
        self._splits_by_id: dict[str, str] = {}

    def check(self, references: int | None) -> list[Check]:
        """`references` is the most that are scored for each split, env and level."""
        checks = [Check(name) for name in ("checksums", "counts", "splits", "references")]
        for file in self.manifest.files:
            checks[0].note(self._file_fault(file.path, file.sha256))
        listed = {self.folder / file.path for file in self.manifest.files}
        found = (path for name in SPLIT_NAMES for path in (self.folder / name).glob("[!.]*"))
        for stray in sorted(set(found) - listed):
            checks[0].note(f"{stray} is not in the manifest")
        checks[0].note(self._card_fault())
        for name in self.manifest.splits:
            try:
                self._check_split(name, references, *checks[1:])
            except DataError as error:
                checks[1].note(str(error))
        return checks

    def rebuild(self, salt: Salt | None) -> Check:
        check, manifest = Check("rebuild"), self.manifest
        records = read_records(self.folder / REPORT) if manifest.decontamination else ()
        matches = {str(row.get("id")): row for _, row in records}
        installed = {env_id: find(env_id).task_class().revision for env_id in manifest.revisions}
        if changed := changes(manifest.revisions, installed, "in this dataset", "now"):
            check.note(f"the rows cannot be rebuilt, although they still play and score: {changed}")
            return check
        try:
            recipe = resolve(manifest.recipe)
        except NoDemonstration as error:
            check.note(f"the rows cannot be rebuilt: {error}")
            return check
        build = Build(recipe, salt, self.run, matches, known_ids=self._splits_by_id)
        by_another = f"; it was made by rlvr-envs {manifest.rlvr_version}" * (manifest.rlvr_version != __version__)
        with TemporaryDirectory(prefix="rlvr-") as scratch, build.feed(Path(scratch)) as feed:
            for name, lines in build.rows(feed, Path(scratch), None):
                older = {columns: hashlib.sha256() for columns in _COLUMNS_ADDED_SINCE}
                for line in lines:
                    for columns, hashed in older.items():
                        hashed.update(line.replace(columns + b"}", b"}"))
                hashes = {build.splits[name].rows_sha256, *(hashed.hexdigest() for hashed in older.values())}
                is_same = name in manifest.splits and manifest.splits[name].rows_sha256 in hashes
                check.note(None if is_same else f"the recipe gives another {name} split{by_another}")
        return check

    def require_salt(self, salt: Salt | None) -> None:
        if (salt and salt.check) != self.manifest.salt_check:
            if not self.manifest.salt_check:
                raise UsageError("this dataset was made without a salt")
            raise UsageError("this is not the dataset's salt" if salt else "a rebuild needs the dataset's --salt")

    def _card_fault(self) -> str | None:
        """The card may be edited, but `datasets` finds the splits by its header."""
        text = (self.folder / CARD).read_text(errors="replace") if (self.folder / CARD).is_file() else ""
        if unnamed := [
            file.path for split in self.manifest.splits.values() for file in split.files if file.path not in text
        ]:
            return f"{self.folder / CARD} is missing, or does not name {unnamed[0]}"
        return None

    def _file_fault(self, name: str, sha256: str) -> str | None:
        if not (path := self.folder / name).is_file():
            return f"{path} is missing"
        return None if checksum(path) == sha256 else f"{path} has changed"

    def _check_split(self, name: str, limit: int | None, counts: Check, splits: Check, references: Check) -> None:
        split, recipe = self.manifest.splits[name], self.manifest.recipe
        found, hashed = Counter[tuple[str, str]](), hashlib.sha256()
        rows = self._rows(name)
        while batch := list(islice(rows, BATCH_ROWS)):
            to_score = []
            for place, row, problem in batch:
                hashed.update(json_line(row).encode())
                found[key := (problem.env_id, str(problem.difficulty))] += 1
                splits.note(self._split_fault(name, place, problem))
                if limit is None or found[key] <= limit:
                    to_score.append((place, row, problem))
            is_slow = any(runs_code(problem) for _, _, problem in to_score)
            for fault in (in_parallel if is_slow else map)(_reference_fault, to_score):
                references.note(fault)
            self.run.on_progress(splits.checked, sum(each.rows for each in self.manifest.splits.values()))
        expected = {
            (env_id, level): count for env_id, levels in split.counts.items() for level, count in levels.items()
        }
        if found != expected or found.total() != split.rows or split.rows != recipe.get("splits", {}).get(name):
            counts.note(f"{name} has {found.total():,} rows, and its counts are not the manifest's")
        else:
            counts.note(None if hashed.hexdigest() == split.rows_sha256 else f"the rows of {name} have changed")

    def _rows(self, name: str) -> Iterator[tuple[str, dict[str, Any], Problem]]:
        for file in self.manifest.splits[name].files:
            for place, row, _ in RowFile(self.folder / file.path).pieces():
                if isinstance(row, DataError):
                    raise row
                if row is not None:
                    try:
                        spec_of(problem := Problem.from_row(row))
                    except (DataError, SpecError) as error:
                        raise DataError(f"{place}: {error}") from None
                    yield place, row, problem

    def _split_fault(self, name: str, place: str, problem: Problem) -> str | None:
        if problem.id in self._splits_by_id:
            return f"{place}: {problem.id} is also in {self._splits_by_id[problem.id]}"
        self._splits_by_id[problem.id] = name
        if problem.split != ("test" if name == "held_out" else name):
            return f"{place}: {problem.id} belongs to the {problem.split} split"
        held_out = self.manifest.splits.get("held_out")
        if held_out and name != "held_out" and str(problem.difficulty) in held_out.counts.get(problem.env_id, ()):
            return f"{place}: level {problem.difficulty} of {problem.env_id} is held out"
        return None


def _reference_fault(entry: tuple[str, dict[str, Any], Problem]) -> str | None:
    place, row, stored = entry
    problem = unwrapped(stored)
    spec = spec_of(problem)
    reference = skipping_thought(reply_giving(problem.answer, spec.verifier, "boxed"), spec.thinking)
    try:
        messages = msgspec.convert(row.get("messages", []), list[_Message])
    except msgspec.ValidationError as error:
        return f"{place}: the messages are damaged: {error}"
    turns = [message.content for message in messages if message.role == "assistant"]
    for what, reply in (("reference", reference), ("transcript", turns)):
        if reply and not (verdict := verdict_for(problem, reply)):
            return f"{place}: the {what} of {problem.id} is not correct. {verdict.feedback}"
    return None
