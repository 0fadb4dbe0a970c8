"""Read a project's files. Nothing is ever written there."""

import os
import re
import tomllib
from collections.abc import Mapping
from contextlib import suppress
from importlib import metadata
from pathlib import Path

from rlvr_envs.util.files import DataError

MAX_BYTES, MAX_FILES, MAX_FILE_BYTES = 24 << 20, 1_500, 2 << 20
# History, builds and environments can hold a copy of the sound code, and hidden files can hold secrets.
_LEFT_OUT = re.compile(
    r"\..*|__pycache__|node_modules|htmlcov|site-packages|"
    r".*\.(?:egg-info|dist-info|pyc|pyo|orig|rej|bak|patch|diff|whl|tar\.gz)|.*~"
)
_LEFT_OUT_AT_THE_TOP = ("build", "dist", "docs", "doc", "site")
_TEST = re.compile(r"(?:^|/)(?:tests?|testing)/|(?:^|/)(?:test_\w*|\w*_tests?|tests?|conftest)\.py$")
_TOOLING = re.compile(
    r"^(?:examples?|scripts?|benchmarks?|bench|tools)/|^(?:setup|noxfile|tasks|versioneer|sitecustomize)\.py$"
)


def read_project(root: Path) -> dict[str, bytes]:
    if not root.is_dir():
        raise DataError(f"{root} is not a folder; unpack the project first")
    files, size = {}, 0
    for folder, folders, names in os.walk(root):
        here = Path(folder)
        folders[:] = [name for name in folders if not _is_left_out(here / name, root)]
        for path in (here / name for name in names):
            if path.is_file() and not _is_left_out(path, root) and path.stat().st_size <= MAX_FILE_BYTES:
                files[path.relative_to(root).as_posix()] = data = path.read_bytes()
                if (size := size + len(data)) > MAX_BYTES or len(files) > MAX_FILES:
                    raise DataError(f"{root} is over the limit of {MAX_FILES:,} files or {MAX_BYTES >> 20} MB")
    return dict(sorted(files.items()))


def source_files(files: Mapping[str, bytes]) -> list[str]:
    """Those that a fix may change."""
    named = (path for path in files if path.endswith(".py") and not (_TEST.search(path) or _TOOLING.search(path)))
    return [path for path in named if files[path].decode(errors="replace").encode() == files[path]]


def installed_requirements(files: Mapping[str, bytes]) -> list[str]:
    """Those of its declared dependencies that are installed here."""
    declared = re.findall(
        r"(?m)^Requires-Dist: (?!.*extra ==)(.*)", files.get("PKG-INFO", b"").decode(errors="replace")
    )
    with suppress(KeyError, TypeError, ValueError):
        declared += tomllib.loads(files["pyproject.toml"].decode("utf-8-sig"))["project"]["dependencies"]
    found = set()
    for name in (re.split(r"[^\w.-]", str(each).strip())[0] for each in declared):
        with suppress(metadata.PackageNotFoundError, ValueError):
            found.add(metadata.distribution(name).name)
    return sorted(found)


def _is_left_out(path: Path, root: Path) -> bool:
    is_build = path.parent == root and path.name in _LEFT_OUT_AT_THE_TOP
    is_odd = path.is_symlink() or not path.name.isprintable()
    return is_build or is_odd or bool(_LEFT_OUT.fullmatch(path.name)) or (path / "pyvenv.cfg").exists()
