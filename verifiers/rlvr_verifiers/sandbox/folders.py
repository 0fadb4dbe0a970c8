"""Work folders: made for a worker, emptied after each job, and swept up if their owner was killed."""

import fcntl
import os
import shutil
import stat
import subprocess
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path

from rlvr_verifiers.errors import SandboxError
from rlvr_verifiers.sandbox.inside.usage import MAX_FILES

_PREFIX = "rlvr-sandbox-"
_SECONDS_TO_LOCK = 60
_SPARE_FILES = 16


class Folder:
    def __init__(self, parent: str) -> None:
        try:
            self.path = Path(tempfile.mkdtemp(prefix=_PREFIX, dir=parent)).resolve()
        except OSError as error:
            raise SandboxError(f"cannot make a work folder in {parent} ({error}); set RLVR_SANDBOX_FOLDER") from None
        self.lock = os.open(self.path, os.O_RDONLY)
        with suppress(OSError):  # Some network file systems have no such locks; nothing is swept there.
            fcntl.flock(self.lock, fcntl.LOCK_SH)

    def files(self, limit: int, skip: Callable[[str], object] = lambda _: False) -> dict[str, bytes] | None:
        """The regular files that an ended job left, or None if they hold over `limit` bytes."""
        found: dict[str, bytes] = {}
        try:
            for path in self.path.rglob("*"):
                name = str(path.relative_to(self.path))
                if not skip(name) and stat.S_ISREG((status := path.lstat()).st_mode):
                    if (limit := limit - status.st_size) < 0 or len(found) >= MAX_FILES:
                        return None
                    found[name] = path.read_bytes()
        except (OSError, RecursionError):
            return None
        return found

    def has_room(self, size: int) -> bool:
        disk = os.statvfs(self.path)
        if disk.f_bavail * disk.f_frsize >= size and (disk.f_favail >= _SPARE_FILES or not disk.f_files):
            return True
        # Some file systems report no sizes, and root may use more than they report.
        try:
            with ExitStack() as files:
                for _ in range(_SPARE_FILES):
                    file = files.enter_context(tempfile.TemporaryFile(dir=self.path))
                    file.write(bytes(size // _SPARE_FILES))
        except OSError:
            return False
        return True

    def empty(self) -> None:
        for path in list(self.path.iterdir()):
            _remove(path)

    def remove(self) -> None:
        with suppress(OSError):
            _remove(self.path)
        os.close(self.lock)


def sweep(parent: str) -> None:
    for path in Path(parent).glob(f"{_PREFIX}*"):
        with suppress(OSError):
            descriptor = os.open(path, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
            try:
                status = os.fstat(descriptor)
                if status.st_uid == os.geteuid() and status.st_mtime < time.time() - _SECONDS_TO_LOCK:
                    fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    _remove(path)
            finally:
                os.close(descriptor)


def _remove(path: Path) -> None:
    if not stat.S_ISDIR(path.lstat().st_mode):
        path.unlink()
        return
    try:
        shutil.rmtree(path)
    except (OSError, RecursionError):
        # A job can nest folders deeper than Python recurses, and make them unreadable.
        for command in (["chmod", "-R", "u+rwX"], ["rm", "-rf"]):
            subprocess.run([*command, path], capture_output=True, env={"PATH": os.defpath})
        if path.exists():
            raise
