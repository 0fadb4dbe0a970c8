"""Measure what a job's processes and files use."""

import os
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

MAX_FILES = 2_000
_MEASUREMENTS = 3
_TICKS_PER_SECOND, _PAGE = os.sysconf("SC_CLK_TCK"), os.sysconf("SC_PAGE_SIZE")


class Usage(NamedTuple):
    seconds: float = 0.0
    memory: int = 0
    tasks: int = 0
    """Processes and threads."""
    is_runnable: bool = False
    pids: Sequence[int] = ()


def of_processes(leader: int, alone: bool) -> Usage:
    """Nothing, where there is no /proc."""
    ticks = pages = tasks = 0
    pids, states = [leader] if alone else _group(leader), set()
    for pid in pids:
        with suppress(OSError, IndexError), open(f"/proc/{pid}/stat", "rb", buffering=0) as file:
            fields = file.read().rpartition(b")")[2].split()
            ticks += sum(map(int, fields[11:15]))
            states.add(fields[0])
            tasks += int(fields[17])
            pages += int(fields[21]) or _pages_of_threads(pid)
    return Usage(ticks / _TICKS_PER_SECOND, pages * _PAGE, tasks, b"R" in states, pids)


def memory_exceeds(leader: int, limit: int) -> bool:
    """If forks end during a measurement, their pages are counted again in those that remain. So it is repeated."""
    totals = (_proportional_memory(leader) for _ in range(_MEASUREMENTS))
    return all(total is None or total > limit for total in totals)


def _proportional_memory(leader: int) -> int | None:
    """Slow, but counts once the pages that forks share. None if the kernel does not tell."""
    total = 0
    for pid in _group(leader):
        try:
            with open(f"/proc/{pid}/task/{_last_thread(pid)}/smaps_rollup", "rb") as file:
                total += int(file.read().partition(b"\nPss:")[2].split()[0])
        except (ProcessLookupError, IndexError):
            continue
        except OSError:
            if os.path.exists(f"/proc/{pid}"):
                return None
    return total << 10


def deleted_bytes(pids: Sequence[int], streams: Sequence[int]) -> int:
    """In files that are open but have no name."""
    sizes = {}
    for pid in pids:
        with suppress(OSError):
            for descriptor in os.listdir(f"/proc/{pid}/fd"):
                if not (status := os.stat(f"/proc/{pid}/fd/{descriptor}")).st_nlink:
                    sizes[status.st_dev, status.st_ino] = status.st_size
    for status in map(os.fstat, streams):
        sizes.pop((status.st_dev, status.st_ino), None)
    return sum(sizes.values())


def files_exceed(folder: str, limit: int) -> bool:
    """A folder that cannot be read counts as too large."""
    waiting, size, count = [folder], 0, 0
    while waiting:
        try:
            with os.scandir(waiting.pop()) as entries:
                for entry in entries:
                    count += 1
                    with suppress(FileNotFoundError):
                        size += entry.stat(follow_symlinks=False).st_size
                    if size > limit or count > MAX_FILES:
                        return True
                    if entry.is_dir(follow_symlinks=False):
                        waiting.append(entry.path)
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError:
            return True
    return size > limit


def _pages_of_threads(pid: int) -> int:
    """A process whose first thread has ended shows no memory of its own."""
    with open(f"/proc/{pid}/task/{_last_thread(pid)}/statm", "rb") as file:
        return int(file.read().split()[1])


def _last_thread(pid: int) -> str:
    return os.listdir(f"/proc/{pid}/task")[-1]


def _group(leader: int) -> list[int]:
    members = []
    with suppress(FileNotFoundError):
        for pid in map(int, filter(str.isdigit, os.listdir("/proc"))):
            try:
                if os.getpgid(pid) == leader:
                    members.append(pid)
            except OSError:
                continue
    return members
