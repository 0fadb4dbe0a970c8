"""What a dataset folder says about itself."""

import json
from pathlib import Path
from typing import Annotated, Any

import msgspec

from rlvr_envs.util.files import DataError, read_config
from rlvr_envs.util.formats import require_version

FORMAT_VERSION = 1
MANIFEST, CARD, REPORT, UNFINISHED = "manifest.json", "README.md", "decontamination.jsonl", ".unfinished"
MAX_FILES, MAX_BYTES = 100_000, 50_000_000
PART = r"part-[0-9]{5,}\.(?:jsonl|parquet)"
SPLIT_NAMES = ("train", "validation", "test", "held_out")
_PATH = rf"\A(?:(?:{'|'.join(SPLIT_NAMES)})/{PART}|{REPORT})\Z"


class File(msgspec.Struct):
    path: Annotated[str, msgspec.Meta(pattern=_PATH)]
    rows: int
    sha256: str


class Split(msgspec.Struct):
    rows: int
    rows_sha256: str
    """Of the rows as JSON Lines, so the same for any file format and Parquet version."""
    files: list[File]
    counts: dict[str, dict[str, int]]
    """By env, then by level."""
    left_out: dict[str, int]
    """By reason."""
    used_up: list[str]
    prompt_tokens: dict[str, dict[str, int]]


class Decontamination(msgspec.Struct):
    against: list[dict[str, Any]]
    dropped: dict[str, int]
    """By method."""
    report: File


class Manifest(msgspec.Struct):
    format_version: int
    rlvr_version: str
    versions: dict[str, str]
    canary: str
    recipe: dict[str, Any]
    salt_check: str | None
    """Tells a wrong salt from damaged data. The salt cannot be worked out from it."""
    splits: dict[str, Split]
    decontamination: Decontamination | None
    revisions: dict[str, int] = {}
    """By env. An env that is not here has revision 1."""

    def __post_init__(self) -> None:
        unrecorded = {env_id: 1 for split in self.splits.values() for env_id in split.counts}
        self.revisions = dict(sorted((unrecorded | self.revisions).items()))

    @property
    def files(self) -> list[File]:
        report = [self.decontamination.report] if self.decontamination else []
        return [file for split in self.splits.values() for file in split.files] + report

    def as_json(self) -> str:
        return json.dumps(msgspec.to_builtins(self), indent=2) + "\n"


def read_manifest(folder: Path) -> Manifest | None:
    """None if the folder has none of ours."""
    if not (path := folder / MANIFEST).is_file() or "canary" not in (
        stored := read_config(path, "manifest", MAX_BYTES)
    ):
        return None
    require_version(stored.get("format_version"), FORMAT_VERSION, path)
    try:
        return msgspec.convert(stored, Manifest)
    except msgspec.ValidationError as error:
        raise DataError(f"{path} is damaged: {error}") from None
