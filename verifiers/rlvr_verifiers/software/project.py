"""A real project with a bug put in, tested by its own pytest suite."""

import base64
import io
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from rlvr_verifiers.code.failures import checked_limits
from rlvr_verifiers.errors import SpecError
from rlvr_verifiers.software import patches, shell
from rlvr_verifiers.software.base import Repository
from rlvr_verifiers.software.screen import added_suspect
from rlvr_verifiers.software.suite import pytest_options, run_suite
from rlvr_verifiers.verdict import Wrong


@dataclass(frozen=True)
class Project(Repository):
    """`archive` is the sound project as a ZIP file in base64, and `bug` the patch that breaks it."""

    kind = "project"

    archive: str
    source_files: Sequence[str]
    bug: str
    fix: str
    failing: Sequence[str]
    passing: Sequence[str]
    hidden_lines: dict[str, list[tuple[int, int]]]
    """For test files, the first and last line of each failing test, which the workspace leaves out."""
    requires: Sequence[str] = ()
    seconds: float = 60.0

    @property
    def distributions(self) -> tuple[str, ...]:
        return "pytest", *self.requires

    @property
    def command_seconds(self) -> float:
        return self.seconds

    def validate(self) -> None:
        if not self.failing:
            raise ValueError("no test fails")
        checked_limits(self.seconds, 1024)

    def workspace(self) -> Mapping[str, bytes]:
        files = dict(unpacked(self.archive))
        sound = self.sources(files)
        try:
            files |= {
                path: text.encode() for path, text in patches.apply(self.bug, sound).items() if text != sound[path]
            }
            for path, spans in self.hidden_lines.items():
                lines = enumerate(files[path].splitlines(keepends=True), 1)
                files[path] = b"".join(line for at, line in lines if not any(a <= at <= b for a, b in spans))
        except (Wrong, KeyError) as reason:
            raise SpecError(f"the bug does not fit the archive: {reason}") from None
        return files

    def is_source(self, path: str) -> bool:
        return path in self.source_files

    def test_command(self, target: str) -> Sequence[str]:
        return ["pytest", *pytest_options(unpacked(self.archive)), *(["--", target] if target else [])]

    def objection(self, before: str, after: str) -> str | None:
        own = {part.removesuffix(".py") for path in self.source_files for part in path.split("/")}
        name = added_suspect(before, after, own)
        return name and f"A change may not add a use of {name}, which can defeat the tests."

    def grade(self, before: patches.Sources, after: patches.Sources, dense: bool) -> None:
        for path in after:
            if after[path] != before[path] and (objection := self.objection(before[path], after[path])):
                raise Wrong(objection)
        files = {path: data for path, data in unpacked(self.archive).items() if not self.is_source(path)}
        files |= {path: text.encode(errors="replace") for path, text in after.items()}
        results = run_suite(files, self.requires, self.seconds, [*self.failing, *self.passing]).results
        if broken := sum(results.get(test) != "passed" for test in self.passing):
            raise Wrong(f"{broken} tests that passed before do not pass now.")
        if left := sum(results.get(test) != "passed" for test in self.failing):
            raise Wrong(f"{left} of the {len(self.failing)} failing tests still fail.", 1 - left / len(self.failing))


def packed(files: Mapping[str, bytes]) -> str:
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for path in sorted(files):
            archive.writestr(zipfile.ZipInfo(path), files[path], zipfile.ZIP_DEFLATED)
    return base64.b64encode(buffer.getvalue()).decode()


@lru_cache(maxsize=16)
def unpacked(text: str) -> Mapping[str, bytes]:
    try:
        with zipfile.ZipFile(io.BytesIO(base64.b64decode(text))) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > shell.MAX_BYTES:
                raise ValueError(f"it holds over {shell.MAX_BYTES >> 20} MB")
            if any(name.startswith("/") or ".." in name.split("/") for name in archive.namelist()):
                raise ValueError("a path leads out of it")
            return {name: archive.read(name) for name in archive.namelist()}
    except (ValueError, zipfile.BadZipFile) as error:
        raise SpecError(f"the archive cannot be read: {error}") from None
