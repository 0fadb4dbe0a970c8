"""The files that a job may read: programs and libraries, but no data and no installed Python packages."""

import sys
import sysconfig
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

INSIDE = Path(__file__).resolve().parent / "inside"
PYTHON = Path(getattr(sys, "_base_executable", sys.executable)).resolve()

_PARTS = ("bin", "lib", "lib64", "libexec", "include")
_SYSTEM = ("/etc/ld.so.cache", "/etc/alternatives", "/bin", "/lib", "/lib64")
_PACKAGES = ("python*/site-packages", "python*/dist-packages")


@dataclass(frozen=True)
class View:
    readable: tuple[str, ...]
    hidden: tuple[str, ...]
    """Folders within the readable ones."""
    links: tuple[tuple[str, str], ...]
    """Other names of readable folders, such as /bin for /usr/bin."""


def installed_under(prefix: str | Path) -> list[str]:
    """Only these parts, since the prefix may be a home folder."""
    return [str(Path(prefix, part)) for part in _PARTS]


def view_with(extra: Iterable[str], packages: Iterable[str]) -> View:
    python = [*installed_under(sys.base_prefix), *installed_under(sys.base_exec_prefix), str(PYTHON)]
    named = [*installed_under("/usr"), "/usr/local/lib", *_SYSTEM, *python, sysconfig.get_path("stdlib"), *extra]
    present = {Path(path): Path(path).resolve() for path in named if Path(path).exists()}
    roots = _outermost(present.values())
    hidden = {found.resolve() for root in roots for pattern in _PACKAGES for found in root.glob(pattern)}
    hidden = {path for path in hidden if any(map(path.is_relative_to, roots))}
    wanted = [INSIDE, *map(Path, packages)]
    wanted += [path for path in present.values() if not hidden.isdisjoint(path.parents)]
    hidden -= set(wanted)
    links = [path for path in _outermost(present) if path != present[path] and not any(map(path.is_relative_to, roots))]
    return View(
        tuple(map(str, [*roots, *wanted])),
        tuple(map(str, _outermost(hidden))),
        tuple((str(path), str(present[path])) for path in links),
    )


def _outermost(paths: Iterable[Path]) -> list[Path]:
    distinct = set(paths)
    return sorted(path for path in distinct if distinct.isdisjoint(path.parents))
