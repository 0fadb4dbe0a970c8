"""One writer at a time in a run's folder."""

import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from rlvr_envs.util.files import DataError


@contextmanager
def sole_writer(folder: Path) -> Iterator[Callable[[], None]]:
    """Gives a check to call before each write, which raises if the folder was removed or replaced meanwhile.

    The system frees the lock when its holder is killed. Folders that were made only for the lock are removed.
    """
    file = folder / ".lock"
    made = [each for each in (folder, *folder.parents) if not each.exists()]
    with ExitStack() as stack:
        try:
            folder.mkdir(parents=True, exist_ok=True)
            with suppress(NotImplementedError):  # Some cluster file systems have no locks.
                stack.enter_context(FileLock(file).acquire(timeout=0))
            # It stays open, so that no later file can get its inode.
            held = os.fstat(stack.enter_context(file.open("ab")).fileno())
        except Timeout:
            raise DataError(f"another run is writing to {folder}; wait for it, or choose another --out") from None
        except OSError as error:
            raise DataError(f"cannot write to {folder}: {error.strerror or error}") from error

        def require_folder() -> None:
            with suppress(FileNotFoundError, NotADirectoryError):
                if os.path.samestat(held, file.stat()):
                    return
            raise DataError(f"{folder} was removed or replaced while this run was writing to it")

        try:
            yield require_folder
        finally:
            with suppress(OSError, DataError):
                require_folder()
                file.unlink()
                for each in made:
                    each.rmdir()
