"""A list of JSON values that takes less memory than their text."""

import json
import sys
import zlib
from array import array
from bisect import bisect_right
from functools import lru_cache
from typing import Any

BLOCK_CHARACTERS = 1 << 14
"""Enough for rows to share their repeated parts, and little to expand for one of them."""
_encode = json.JSONEncoder(separators=(",", ":"), ensure_ascii=False, check_circular=False).encode
_decode = json.JSONDecoder(object_pairs_hook=lambda pairs: {sys.intern(key): value for key, value in pairs}).raw_decode


class Records:
    """Values are kept as compressed blocks of JSON Lines, so each reading gives a new copy."""

    def __init__(self) -> None:
        self._blocks: list[bytes] = []
        self._starts = array("Q", [0])
        """The index of each block's first value, and last that of the first line that is not yet in a block."""
        self._lines: list[str] = []
        self._characters = 0

    def __len__(self) -> int:
        return self._starts[-1] + len(self._lines)

    def append(self, value: object) -> None:
        self._lines.append(_encode(value))
        self._characters += len(self._lines[-1])
        if self._characters >= BLOCK_CHARACTERS:
            self._blocks.append(zlib.compress("\n".join(self._lines).encode(errors="surrogatepass"), level=1))
            self._starts.append(len(self))
            self._lines, self._characters = [], 0

    def __getitem__(self, index: int) -> Any:
        block = bisect_right(self._starts, index) - 1
        lines = _lines_of(self._blocks[block]) if block < len(self._blocks) else self._lines
        return _decode(lines[index - self._starts[block]])[0]


@lru_cache(maxsize=8)
def _lines_of(block: bytes) -> list[str]:
    return zlib.decompress(block).decode(errors="surrogatepass").split("\n")
