"""Hash instances into split keys. Released ids depend on every detail here."""

import hashlib
import json
from fractions import Fraction
from typing import Any

SPLITS = ("train", "validation", "test")


def _as_json(value: object) -> Any:
    if isinstance(value, set | frozenset):
        return sorted(map(_encode, value))
    if isinstance(value, Fraction):
        return str(value)
    raise TypeError(f"an identity must be plain data, but it holds a {type(value).__name__}")


_encode = json.JSONEncoder(sort_keys=True, separators=(",", ":"), check_circular=False, default=_as_json).encode


def digest(*parts: object) -> bytes:
    return hashlib.sha256(_encode(parts).encode()).digest()


def digest_of_json(parts: str) -> bytes:
    """What `digest` gives for parts that are written as JSON already, with commas between them."""
    return hashlib.sha256(f"[{parts}]".encode()).digest()


def derive_seed(*parts: object) -> int:
    """A 63-bit seed. Neighbouring inputs give unrelated ones."""
    return seed_in(digest(*parts))


def seed_in(key: bytes) -> int:
    return int.from_bytes(key[:8]) >> 1


def split_of(key: bytes) -> str:
    tenth = int.from_bytes(key[:8]) % 10
    return SPLITS[max(0, tenth - 7)]
