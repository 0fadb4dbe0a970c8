"""Find the data files of a folder from `rlvr generate`, or of one split's folder within it."""

import os
import re
from pathlib import Path

from rlvr_envs.data.manifest import PART, UNFINISHED, read_manifest
from rlvr_envs.util.files import DataError, PathLike, checksum, expanded


def split_folders(source: object) -> list[Path]:
    """None, unless `source` names a whole dataset."""
    if not isinstance(source, str | os.PathLike) or not (manifest := read_manifest(expanded(source))):
        return []
    return [expanded(source) / name for name in manifest.splits]


def split_folder(source: object, split: str) -> Path | None:
    """None, unless `source` names a whole dataset."""
    folders = {folder.name: folder for folder in split_folders(source)}
    if folders and split not in folders:
        raise DataError(f"{source} has no {split} split, only {', '.join(folders)}")
    return folders.get(split)


def every_file(path: PathLike) -> list[Path]:
    """The file itself, or the rows of all splits that a folder holds."""
    return [expanded(path), *(file for pattern in ("part-*", "*/part-*") for file in expanded(path).glob(pattern))]


def data_files(path: PathLike) -> list[Path]:
    """Of one split only, so that nobody trains on a test split by accident."""
    folder, parts = expanded(path), split_folders(path)
    if len(parts) > 1:
        raise DataError(f"{path} holds several splits; choose one of {', '.join(map(str, parts))}")
    folder = parts[0] if parts else folder
    whole, name = folder.resolve().parent, folder.resolve().name
    if (manifest := read_manifest(whole)) and name in manifest.splits:
        return [_intact(folder / Path(file.path).name, file.sha256) for file in manifest.splits[name].files]
    if (folder / UNFINISHED).exists() or (whole / UNFINISHED).exists():
        raise DataError(f"{path} is unfinished; run the same `rlvr generate` command again")
    if files := sorted(file for file in folder.iterdir() if re.fullmatch(PART, file.name)):
        return files
    raise DataError(f"{path} is a folder, but not one from `rlvr generate`; name a file in it")


def _intact(path: Path, sha256: str) -> Path:
    if path.exists() and checksum(path) != sha256:
        raise DataError(f"{path} has changed since it was generated; to read it anyway, name the file itself")
    return path
