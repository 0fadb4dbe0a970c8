"""Which sandbox runs code, where, and how much at once. Only the user chooses this: never a spec or a row."""

import os
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Literal, TypeVar, get_args

from rlvr_verifiers.errors import UsageError, require_choice, whole_number

SandboxName = Literal["auto", "bubblewrap", "landlock", "none"]
SANDBOXES: tuple[str, ...] = get_args(SandboxName)

Item = TypeVar("Item")
Result = TypeVar("Result")

_configured: dict[str, Any] = {}
_chosen: ContextVar[str | None] = ContextVar("sandbox", default=None)


@dataclass(frozen=True)
class Settings:
    sandbox: str
    workers: int
    folder: str
    packages: tuple[str, ...]


def configure_sandbox(
    sandbox: SandboxName | None = None,
    *,
    workers: int | None = None,
    folder: str | os.PathLike[str] | None = None,
    packages: Iterable[str | os.PathLike[str]] | None = None,
) -> None:
    """Set how this process runs code. A setting left out comes from its RLVR_SANDBOX variable, or is the default.

    `workers` replies are scored at once, each in a new folder under `folder`. Python code may import from
    the folders named in `packages`.
    """
    given = {"sandbox": sandbox, "workers": workers, "folder": folder}
    given |= {"packages": packages if packages is None else _listed(packages)}  # type: ignore[dict-item]
    given = {name: value for name, value in given.items() if value is not None}
    _checked(given)
    _configured.clear()
    _configured.update(given)


@contextmanager
def using(sandbox: str | None) -> Iterator[None]:
    """For one call, in one thread. None changes nothing."""
    require_choice("sandbox", sandbox, (*SANDBOXES, None))
    token = _chosen.set(sandbox or _chosen.get())
    try:
        yield
    finally:
        _chosen.reset(token)


def current() -> Settings:
    return _checked(_configured | ({"sandbox": chosen} if (chosen := _chosen.get()) else {}))


def in_parallel(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Like `map`, on as many threads as there are workers."""
    from concurrent.futures import ThreadPoolExecutor

    settings = current()
    pool = ThreadPoolExecutor(settings.workers, initializer=_chosen.set, initargs=(settings.sandbox,))
    try:
        yield from pool.map(work, items)
    finally:
        pool.shutdown(cancel_futures=True)


def _checked(given: dict[str, Any]) -> Settings:
    def setting(name: str, variable: str) -> tuple[str, Any]:
        return (name, given[name]) if name in given else (variable, os.environ.get(variable, "").strip() or None)

    name, sandbox = setting("sandbox", "RLVR_SANDBOX")
    require_choice(name, "auto" if sandbox is None else sandbox, SANDBOXES)
    name, workers = setting("workers", "RLVR_SANDBOX_WORKERS")
    if isinstance(workers, str) and workers.isascii() and workers.isdigit():
        workers = int(workers)
    if workers is not None and whole_number(name, workers) < 1:
        raise UsageError(f"{name} must be at least 1")
    name, folder = setting("folder", "RLVR_SANDBOX_FOLDER")
    folder = tempfile.gettempdir() if folder is None else _folder(name, folder)
    name, packages = setting("packages", "RLVR_SANDBOX_PACKAGES")
    packages = filter(None, packages.split(os.pathsep)) if isinstance(packages, str) else packages or ()
    return Settings(sandbox or "auto", workers or _cores(), folder, tuple(_folder(name, path) for path in packages))


def _listed(paths: Iterable[str | os.PathLike[str]]) -> list[str | os.PathLike[str]]:
    return [paths] if isinstance(paths, str | os.PathLike) else list(paths)


def _folder(name: str, path: str | os.PathLike[str]) -> str:
    if not (folder := Path(path).expanduser()).is_dir():
        raise UsageError(f"{name} names {os.fspath(path)!r}, which is not a folder")
    return str(folder.resolve())


@cache
def _cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    with suppress(OSError, ValueError):  # A container's quota.
        quota, period = map(int, Path("/sys/fs/cgroup/cpu.max").read_text().split())
        cores = min(cores, max(1, quota // period))
    return cores
