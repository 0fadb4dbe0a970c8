"""The folder that a run writes. A kill at any moment leaves its last checkpoint whole."""

import json
import os
import re
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from rlvr_baselines.config import Config
from rlvr_baselines.config_files import as_json
from rlvr_envs.util.files import DataError, PathLike, expanded, json_line, write_whole
from rlvr_envs.util.locks import sole_writer
from rlvr_envs.util.logs import append_row, read_log
from rlvr_envs.util.terminal import warn

FORMAT_VERSION = 1
METRICS, SAMPLES = "metrics.jsonl", "samples.jsonl"
_OUTPUTS = ("checkpoints", "final", "adapter", "tensorboard", "results.json", "curve.png", METRICS, SAMPLES)
_CONFIG, _SCRATCH = "run.json", ".partial"


class Folder:
    def __init__(self, path: PathLike, resume: bool, overwrite: bool) -> None:
        self.path, self.resume, self.overwrite = expanded(path), resume, overwrite
        self.config_file = self.path / _CONFIG
        self._require_folder: Callable[[], None] = lambda: None

    @property
    def holds_run(self) -> bool:
        """Other tools write a run.json too."""
        try:
            return {"format_version", "algorithm", "env"} <= set(json.loads(self.config_file.read_bytes()))
        except (OSError, ValueError, TypeError, RecursionError):
            return False

    @property
    def has_begun(self) -> bool:
        """By a listing, since a network disk may remember for a while that a file was not there."""
        return self.path.is_dir() and self.config_file in self.path.iterdir()

    def check(self, config: Config) -> None:
        if self.path.exists() and not self.path.is_dir():
            raise DataError(f"{self.path} is a file, but a run needs a folder")
        present = [name for name in (*_OUTPUTS, _CONFIG) if (self.path / name).exists()]
        if present and not self.holds_run:
            raise DataError(f"{self.path} holds {present[0]}, but no training run; choose another --out")
        if present and not (self.resume or self.overwrite):
            raise DataError(f"{self.path} holds a run; pass --resume to go on, or --overwrite to replace it")
        if self.resume and "final" in present and not self._checkpoints():
            raise DataError(f"{self.path} has no checkpoint left; to go on, start a new run from its final model")
        if any(Path(config.model).resolve().is_relative_to((self.path / name).resolve()) for name in present):
            raise DataError(f"the run would replace its own model, {config.model}; choose another --out")

    @contextmanager
    def locked(self) -> Iterator[None]:
        with sole_writer(self.path) as self._require_folder:
            yield

    def require_whole(self) -> None:
        """Raises if the folder, or a file that says what the run is or did, has gone since the run began."""
        self._require_folder()
        for path in (self.config_file, self.path / METRICS):
            if not path.is_file():
                raise DataError(f"{path} was removed while this run was writing to its folder")

    def last_checkpoint(self) -> Path | None:
        checkpoints = self._checkpoints() if self.resume else []
        return checkpoints[-1] if checkpoints else None

    def begin(self, config: Config, step: int) -> None:
        """Clear what an earlier run wrote after `step`."""
        self._require_folder()
        for name in () if step else _OUTPUTS:
            self._remove(self.path / name)
        if step and not (self.path / METRICS).is_file():
            warn(f"{self.path / METRICS} is gone, so the curve and the totals will lack the first {step:,} steps.")
        write_whole(self.config_file, [as_json(config)], overwrite=True)
        for name in (METRICS, SAMPLES):
            kept = [json_line(row) for row in self.rows(name) if row["step"] <= step]
            write_whole(self.path / name, kept, overwrite=True)

    def append(self, name: str, row: dict[str, Any]) -> None:
        self.require_whole()
        append_row(self.path / name, {"format_version": FORMAT_VERSION} | row)

    def rows(self, name: str) -> list[dict[str, Any]]:
        return [row for _, row in read_log(self.path / name)]

    @contextmanager
    def writing(self, name: str, is_first: bool, wait_for_all: Callable[[], None]) -> Iterator[Path]:
        """An empty folder for every process to fill, which takes the name once all their files are on disk."""
        self._require_folder()
        target = self.path / name
        # Named for its target, since another node may still take an earlier save's name for that save's folder.
        scratch = self.path / f"{_SCRATCH}-{target.name}"
        try:
            if is_first:
                for left_by_a_kill in self.path.glob(f"{_SCRATCH}*"):
                    shutil.rmtree(left_by_a_kill, ignore_errors=True)
                scratch.mkdir()
            wait_for_all()
            yield scratch
            wait_for_all()
            for file in scratch.rglob("*"):  # By each process, since it may be on another machine.
                _sync(file)
            wait_for_all()
            if is_first:
                target.parent.mkdir(exist_ok=True)
                self._remove(target)
                scratch.rename(target)
                _sync(target.parent)
        except Exception as error:  # torch and safetensors each have their own error for a full disk.
            raise DataError(f"cannot write {target}: {error}") from error
        finally:
            if is_first:
                shutil.rmtree(scratch, ignore_errors=True)

    def prune(self, keep: int) -> None:
        for checkpoint in self._checkpoints()[:-keep]:
            self._remove(checkpoint)

    def _checkpoints(self) -> list[Path]:
        found = [path for path in self.path.glob("checkpoints/step-*") if re.fullmatch("step-[0-9]+", path.name)]
        return sorted(found, key=lambda path: int(path.name.removeprefix("step-")))

    def _remove(self, path: Path) -> None:
        if path.is_dir() and not path.is_symlink():
            # Moved first, so that no half-deleted folder keeps its name.
            aside = path.with_name(".deleted")
            shutil.rmtree(aside, ignore_errors=True)
            shutil.rmtree(path.rename(aside))
        else:
            path.unlink(missing_ok=True)


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
