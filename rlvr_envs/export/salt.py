"""A secret that replaces the seed of the test splits."""

import hashlib
import json
import os
from dataclasses import dataclass, field

from rlvr_envs.util.files import expanded
from rlvr_generators.identity import digest
from rlvr_verifiers.errors import UsageError

MIN_CHARACTERS, MAX_BYTES = 16, 65_536


@dataclass(frozen=True)
class Salt:
    _key: bytes = field(repr=False)

    @classmethod
    def read(cls, where: str) -> "Salt":
        """From a file, or from env:NAME. No error repeats `where`, which may be the secret given by mistake."""
        secret = _from_environment(where.removeprefix("env:")) if where.startswith("env:") else _from_file(where)
        if len(secret) < MIN_CHARACTERS:
            raise UsageError(f"a salt needs {MIN_CHARACTERS} characters or more; `openssl rand -hex 32` makes one")
        # Slow on purpose: anyone with one salted problem can test a guess.
        return cls(hashlib.scrypt(secret, salt=b"rlvr-envs", n=2**14, r=8, p=1, dklen=32))

    @property
    def check(self) -> str:
        return digest("check", self._key.hex()).hex()[:8]

    def seed_for(self, seed: int) -> int:
        return int.from_bytes(digest("seed", self._key.hex(), seed))


def _from_environment(name: str) -> bytes:
    if name not in os.environ:
        raise UsageError("--salt names an environment variable that is not set")
    return os.fsencode(os.environ[name].strip())


def _from_file(path: str) -> bytes:
    try:
        with expanded(path).open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise UsageError(f"--salt takes a file or env:NAME, never the secret itself ({error.strerror})") from None
    if len(data) > MAX_BYTES:
        raise UsageError(f"a salt file holds at most {MAX_BYTES:,} bytes")
    # A salt must give the same key for ever, so no detector that changes between releases may read it.
    try:
        return data.decode(json.detect_encoding(data)).strip("\ufeff\x1a \t\r\n").replace("\r\n", "\n").encode()
    except UnicodeDecodeError:  # Random bytes are a fine salt.
        return data
