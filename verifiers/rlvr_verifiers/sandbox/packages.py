"""The few installed packages that Python replies and tests may import, since the judges of datasets offer them."""

from collections.abc import Iterable
from functools import cache
from importlib.util import find_spec
from pathlib import Path

OFFERED = {"numpy": ("numpy",), "sortedcontainers": ("sortedcontainers", "SortedList", "SortedDict", "SortedSet")}
"""With the words that show that code uses them."""

Packages = dict[str, str]
"""The folder of each, by its name."""


def named_in(sources: Iterable[str]) -> Packages:
    """Only these are opened to a job, so that most jobs see no installed package at all."""
    named = {name for source in sources for name, words in OFFERED.items() if any(map(source.__contains__, words))}
    return _folders_of(named)


def for_interpreter() -> Packages:
    """Its code is not known when it starts. Models that reason with Python mostly reach for SymPy."""
    return _folders_of([*OFFERED, "mpmath", "sympy"])


def _folders_of(names: Iterable[str]) -> Packages:
    return {name: folder for name in sorted(names) if (folder := _installed(name))}


def readable_for(packages: Packages) -> tuple[str, ...]:
    """Wheels keep their shared libraries in a folder beside the package."""
    return tuple(path for folder in packages.values() for path in (folder, f"{folder}.libs"))


@cache
def _installed(name: str) -> str | None:
    spec = find_spec(name)
    return str(Path(spec.origin).parent.resolve()) if spec and spec.origin else None
