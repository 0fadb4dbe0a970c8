"""Where a run stood at a checkpoint."""

from pathlib import Path
from typing import Any

import msgspec

from rlvr_baselines.config import Config
from rlvr_baselines.errors import TrainingError
from rlvr_baselines.problems import Problems
from rlvr_envs.core.revisions import SPLITS_MOVE, changes
from rlvr_envs.util.files import DataError
from rlvr_envs.util.formats import require_version
from rlvr_envs.util.terminal import warn

FORMAT_VERSION = 2
"""Of checkpoints. Version 1 always has the optimiser in one file."""
_FILE = "progress.json"


class Progress(msgspec.Struct):
    """With the seed, these fix everything random that is still to come."""

    format_version: int = FORMAT_VERSION
    step: int = 0
    position: int = 0
    data_fingerprint: str = ""
    curriculum: dict[str, Any] | None = None
    revisions: dict[str, int] = {}
    """By env. An env that is not here had revision 1."""
    optimizer_files: int = 1

    def write(self, checkpoint: Path) -> None:
        (checkpoint / _FILE).write_bytes(msgspec.json.encode(self))


def read_progress(checkpoint: Path, config: Config, problems: Problems) -> Progress:
    try:
        progress = msgspec.json.decode((checkpoint / _FILE).read_bytes(), type=Progress)
    except (OSError, msgspec.DecodeError) as error:
        raise DataError(f"cannot read {checkpoint}: {error}") from error
    require_version(progress.format_version, FORMAT_VERSION, checkpoint)
    if progress.data_fingerprint != problems.fingerprint:
        raise DataError(
            f"{' + '.join(config.datasets)} has changed since this run began; start a new run with --model {checkpoint}"
        )
    if progress.step > config.steps:
        raise TrainingError(f"this run has done {progress.step:,} steps, so steps cannot be {config.steps:,}")
    earlier = dict.fromkeys(problems.revisions, 1) | progress.revisions
    if changed := changes(earlier, problems.revisions, f"up to step {progress.step:,}", "from here on"):
        warn(
            f"{changed}. {SPLITS_MOVE}, so this model may have trained on problems that are now for validation or "
            "test, and the two parts of its curve cannot be compared."
        )
    return progress
