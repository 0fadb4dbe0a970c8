"""Run a command among a set of files. Nothing stays on disk, and no process lives on."""

import re
import shlex
import shutil
from collections.abc import Mapping, Sequence
from functools import lru_cache
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

from rlvr_verifiers.errors import SandboxError
from rlvr_verifiers.sandbox import running, view
from rlvr_verifiers.sandbox.job import Limits, Outcome
from rlvr_verifiers.sandbox.pool import Pool

OWN = ".rlvr"
"""A folder beside the files, for the programs and packages that commands need."""
MAX_BYTES = 32 << 20
_LITTER = re.compile(rf"(?:^|/)(?:__pycache__|\.pytest_cache|\.cache|\{OWN})/")
_PRELUDE = f"""exec 2>&1
export PATH="$PWD/{OWN}/bin:$PATH" PYTHONPATH="$PWD:$PWD/src:$PWD/{OWN}/lib" TMPDIR="$PWD/{OWN}/tmp"
export PYTHONDONTWRITEBYTECODE=1 PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 PYTEST_ADDOPTS="-p no:cacheprovider"
"""
_PYTHON = f'#!/bin/sh\nexec {shlex.quote(str(view.PYTHON))} -s %s "$@"\n'
_PROGRAMS = {"python": "", "python3": "", "pytest": "-m pytest"}


class Ran(NamedTuple):
    outcome: Outcome
    output: str
    files: dict[str, bytes] | None
    """Afterwards, or None if they are too large."""


def run_in(files: Mapping[str, bytes], command: str, limits: Limits, distributions: Sequence[str] = ()) -> Ran:
    if not (bash := shutil.which("bash", path="/usr/bin:/bin")):
        raise SandboxError("software tasks need bash")
    # An installed copy of the repository's own package would hold the fix.
    own_names = {path.removeprefix("src/").partition("/")[0] for path in files}
    packages = {name: path for name, path in importable(tuple(distributions)).items() if name not in own_names}
    tools = {f"{OWN}/bin/{name}": (_PYTHON % flags).encode() for name, flags in _PROGRAMS.items()}
    tools |= {f"{OWN}/tmp/.keep": b"", **_metadata(files)}
    plugins = ",".join(plugin for name in distributions for plugin in _pytest_plugins(name))
    script = f"{_PRELUDE}export PYTEST_PLUGINS={shlex.quote(plugins)}\n{command}\n".encode(errors="replace")
    request = running.command([bash, "-c", 'eval "$(cat)"', "bash"], {**files, **tools}) | {"stdin": script}
    request["links"] = {f"{OWN}/lib/{name}": path for name, path in packages.items()}

    def work(pool: Pool) -> Ran:
        with pool.job(request, limits, tuple(sorted(packages.values()))) as job:
            outcome, folder = job.finish(), job.worker.folder
            after = folder.files(MAX_BYTES, skip=_LITTER.search)
            output = outcome.stdout.decode(errors="replace").replace(str(folder.path), ".")
            return Ran(outcome, output.replace(str(view.PYTHON), "python"), after)

    return running.in_sandbox(work)


def _metadata(files: Mapping[str, bytes]) -> dict[str, bytes]:
    """Many packages look their own version up, as if they were installed."""
    declared = b"\n".join(files.get(name, b"") for name in ("PKG-INFO", "pyproject.toml", "setup.cfg"))
    name, version = (
        re.search(rb"(?mi)^%s ?[:=] ?[\"']?(\w[\w.-]{0,60})" % key, declared) for key in (b"name", b"version")
    )
    if not name:
        return {}
    folder = re.sub(r"\W", "_", name[1].decode())
    return {
        f"{OWN}/lib/{folder}-0.dist-info/METADATA": b"Name: %s\nVersion: %s\n"
        % (name[1], version[1] if version else b"0")
    }


@lru_cache
def _pytest_plugins(name: str) -> list[str]:
    return [entry.module for entry in metadata.distribution(name).entry_points if entry.group == "pytest11"]


@lru_cache
def importable(distributions: tuple[str, ...]) -> dict[str, str]:
    """The top-level files and folders of installed distributions and what they need, and of pytest if it is there."""
    found: dict[str, str] = {}
    waiting, seen = [*distributions, "pytest"], set()
    while waiting:
        if (name := waiting.pop()) in seen:
            continue
        seen.add(name)
        try:
            installed = metadata.distribution(name)
        except metadata.PackageNotFoundError:
            if name in distributions:
                wanted = "'rlvr-envs[swe]'" if name == "pytest" else shlex.quote(name)
                raise SandboxError(f"this repository needs {name}; run `pip install {wanted}`") from None
            continue
        tops = {file.parts[0] for file in installed.files or ()} - {"..", "__pycache__"}
        found |= {top: str(Path(str(installed.locate_file(top))).resolve()) for top in tops if not top.endswith(".pth")}
        waiting += [
            re.split(r"[^\w.-]", each)[0] for each in installed.requires or () if "extra" not in each.partition(";")[2]
        ]
    return found
