"""One writer at a time. The system frees a lock when its holder is killed."""

import errno
import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from rlvr_envs.util.files import DataError

_NO_LOCKS = (errno.ENOLCK, errno.EOPNOTSUPP, errno.ENOSYS)


@contextmanager
def try_lock(file: Path) -> Iterator[bool]:
    """Says whether the lock is ours, without waiting. On a cluster file system that has no locks, it always is."""
    with ExitStack() as stack:
        is_ours = True
        try:
            stack.enter_context(FileLock(file).acquire(timeout=0))
        except Timeout:
            is_ours = False
        except NotImplementedError:
            pass
        except OSError as error:
            if error.errno not in _NO_LOCKS:
                raise
        yield is_ours


@contextmanager
def taking_turns(path: Path) -> Iterator[None]:
    """Waits for the right to change `path`. The lock is on a file beside it, since a change replaces its own."""
    try:
        with FileLock(path.with_name(f".{path.name}.lock")).acquire(poll_interval=0.002):
            yield
    except (OSError, NotImplementedError) as error:
        raise DataError(f"cannot lock {path}: {error}") from error


@contextmanager
def sole_writer(folder: Path) -> Iterator[Callable[[], None]]:
    """Gives a check to call before each write, which raises if the folder was removed or replaced meanwhile.

    Folders that were made only for the lock are removed.
    """
    file = folder / ".lock"
    made = [each for each in (folder, *folder.parents) if not each.exists()]
    with ExitStack() as stack:
        try:
            folder.mkdir(parents=True, exist_ok=True)
            if not stack.enter_context(try_lock(file)):
                raise DataError(f"another run is writing to {folder}; wait for it, or choose another --out")
            # It stays open, so that no later file can get its inode.
            held = os.fstat(stack.enter_context(file.open("ab")).fileno())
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
