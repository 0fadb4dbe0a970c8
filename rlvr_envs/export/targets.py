"""Where a build goes. Its work is kept beside it until it is whole, so that the same command can resume."""

import json
import re
import shutil
import sys
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from rlvr_envs.contamination.cleaning import report_beside
from rlvr_envs.core.revisions import changes
from rlvr_envs.data.manifest import CARD, MANIFEST, PART, REPORT, SPLIT_NAMES, UNFINISHED, read_manifest
from rlvr_envs.export.building import Build
from rlvr_envs.export.card import card
from rlvr_envs.export.feed import Feed
from rlvr_envs.export.plan import planned_chunks
from rlvr_envs.export.publishing import published
from rlvr_envs.export.writing import write_rows
from rlvr_envs.util.files import DataError, check_target, checksum, expanded, read_config, replacing, write_whole
from rlvr_envs.util.locks import try_lock
from rlvr_generators.task import GenerationError


class Target(ABC):
    def __init__(self, build: Build, path: Path, scratch: Path, overwrite: bool) -> None:
        self.build, self.path, self.scratch, self.overwrite = build, path, scratch, overwrite
        self._claim_file = scratch / "command.json"

    def make(self) -> None:
        self._check()
        with self._resumable(), try_lock(self.scratch / "lock") as is_ours:
            if not is_ours:
                raise DataError(f"another run is writing {self.path}")
            self._claim()
            with self.build.feed(self.scratch) as feed:
                self._write(feed)
            self._clean_up()

    def make_shard(self, index: int, count: int) -> int | None:
        """The shard that finds every chunk done also writes the data. The others say how many chunks are left."""
        self._check()
        chunks = planned_chunks(self.build.job.shares)
        own = chunks[index::count]
        with self._resumable(), self.build.feed(self.scratch) as feed:
            self._claim()
            for done, _ in enumerate(feed.fill(own), 1):
                self.build.run.on_progress(done, len(own))
            if missing := sum(not feed.has(chunk) for chunk in chunks):
                return missing if self.scratch.exists() else 0
            with suppress(FileNotFoundError), try_lock(self.scratch / "lock") as is_ours:
                if is_ours and feed.has(chunks[0]):
                    self._write(feed)
                    self._clean_up()
                    return None
                if is_ours and [each.name for each in self.scratch.iterdir()] == ["lock"]:
                    self._clean_up()  # Another shard has written the data, and the lock has made the folder again.
        return 0

    def is_done(self) -> bool:
        return False

    @abstractmethod
    def _check(self) -> None: ...

    @abstractmethod
    def _write(self, feed: Feed) -> None: ...

    def _claim(self) -> None:
        """Unfinished work is never taken over by another command, such as one that forgot the salt."""
        hashes = {"benchmark": _hashes(self.build.against)}
        settings = published(self.build.recipe) | hashes | {"salt": self.build.salt_check, "shortfall": None}
        theirs = hashes | published(read_config(self._claim_file, "recipe")) if self._claim_file.exists() else settings
        if (others := [name for name in settings if settings[name] != theirs.get(name)]) and not self.overwrite:
            raise DataError(
                f"{self.path} has unfinished work from a command with another {', '.join(others)}; "
                "run that one again, or pass --overwrite"
            )
        write_whole(self._claim_file, [json.dumps(settings)], overwrite=True)

    def _clean_up(self) -> None:
        shutil.rmtree(self.scratch, ignore_errors=True)

    @contextmanager
    def _resumable(self) -> Iterator[None]:
        try:
            self.scratch.mkdir(parents=True, exist_ok=True)
            yield
        except GenerationError:
            self._claim_file.unlink(missing_ok=True)  # It cannot finish, so a changed command may use its work.
            raise
        except (OSError, DataError) as error:
            if not isinstance(cause := error.__cause__ or error, OSError):
                raise
            advice = "; the same command resumes" * self.scratch.exists()
            raise DataError(f"cannot write {self.path}: {cause.strerror or cause}{advice}") from error


class Folder(Target):
    def __init__(self, build: Build, path: Path, overwrite: bool) -> None:
        super().__init__(build, path, path / UNFINISHED, overwrite)
        self._marker = self.scratch / "moving"
        """There while files move into place, when the folder has some of ours and no manifest."""

    def is_done(self) -> bool:
        """Whether it already holds this very dataset, as after a kill in the last moment."""
        if self.overwrite or not (manifest := read_manifest(self.path)):
            return False
        report = manifest.decontamination
        is_done = (
            published(manifest.recipe) == published(self.build.recipe)
            and not changes(manifest.revisions, self.build.revisions, "there", "here")
            and (self.path / CARD).exists()
            and manifest.salt_check == self.build.salt_check
            and _hashes(report.against if report else []) == _hashes(self.build.against)
            and all(
                (path := self.path / file.path).is_file() and checksum(path) == file.sha256 for file in manifest.files
            )
        )
        if is_done:
            self.build.splits = manifest.splits
            self.build.dropped.update(report.dropped if report else {})
            if self._marker.exists():
                self._clean_up()
        return is_done

    def _check(self) -> None:
        if self.path.exists() and not self.path.is_dir():
            raise DataError(
                f"{self.path} is a file; a dataset needs a folder, or a name that ends in .jsonl or .parquet"
            )
        if self.path.resolve().name in SPLIT_NAMES and read_manifest(self.path.resolve().parent):
            raise DataError(f"{self.path} is the place of a split in another dataset; choose another --out")
        old = self._old_files()
        for name in self.build.recipe.against:
            if any(file.resolve().is_relative_to(expanded(name).resolve()) for file in old):
                raise DataError(f"the results would replace {name}; choose another --out")
        if not old or (self._marker.exists() and not (self.path / MANIFEST).exists()):
            return
        if not (manifest := read_manifest(self.path)):
            raise DataError(f"{old[0]} is in the way, and is not from a finished dataset; choose another --out")
        if not self.overwrite:
            if changed := changes(manifest.revisions, self.build.revisions, "there", "now"):
                raise DataError(f"{self.path} holds another dataset: {changed}; pass --overwrite to replace it")
            raise DataError(f"{self.path} holds another dataset, or a damaged one; pass --overwrite to replace it")

    def _old_files(self) -> list[Path]:
        """The manifest comes first."""
        parts = [file for name in SPLIT_NAMES for file in sorted((self.path / name).glob("part-*"))]
        named = [self.path / name for name in (MANIFEST, CARD, REPORT)]
        return [file for file in named if file.exists()] + [file for file in parts if re.fullmatch(PART, file.name)]

    def _write(self, feed: Feed) -> None:
        staged = self.scratch / "staged"
        shutil.rmtree(staged, ignore_errors=True)
        manifest = self.build.write_folder(feed, self.scratch, staged)
        write_whole(staged / CARD, [card(manifest)])
        write_whole(staged / MANIFEST, [manifest.as_json()])
        self._check()  # Files may have appeared meanwhile.
        self._marker.touch()
        for file in self._old_files():
            file.unlink()
        for name in SPLIT_NAMES:
            with suppress(OSError):
                (self.path / name).rmdir()
        for name in (*(file.path for file in manifest.files), CARD, MANIFEST):
            (self.path / name).parent.mkdir(exist_ok=True)
            (staged / name).replace(self.path / name)


class OneFile(Target):
    def __init__(self, build: Build, path: Path, overwrite: bool) -> None:
        super().__init__(build, path, path.with_name(f".{path.name[:200]}{UNFINISHED}"), overwrite)
        self.report = report_beside(path) if build.recipe.against else None

    def make(self) -> None:
        is_new = not self.scratch.exists()
        try:
            super().make()
        except GenerationError:
            if is_new:  # Nobody would look for a hidden folder.
                self._clean_up()
            raise

    def _check(self) -> None:
        for path in filter(None, (self.path, self.report)):
            check_target(path, self.overwrite, self.build.recipe.against)

    def _write(self, feed: Feed) -> None:
        staged = [self.scratch / f"rows{self.path.suffix}", self.scratch / REPORT]
        with replacing(staged[1], overwrite=True) as report, replacing(staged[0], overwrite=True) as file:
            for _, lines in self.build.rows(feed, self.scratch, report):
                write_rows(file, lines, self.build.recipe)
        self._check()
        if self.report:
            staged[1].replace(self.report)
        shutil.move(staged[0], self.path.resolve())


def _hashes(against: list[dict[str, Any]]) -> list[str]:
    return [benchmark.get("texts_sha256", "") for benchmark in against]


def to_stdout(build: Build) -> None:
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(TemporaryDirectory(prefix="rlvr-")))
        for _, lines in build.rows(stack.enter_context(build.feed(scratch)), scratch, None):
            sys.stdout.writelines(line.decode() for line in lines)
