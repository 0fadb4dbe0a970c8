"""Hash instances into split keys. Released ids depend on every detail here."""

import hashlib
import json
from collections.abc import Callable, Collection, Sequence
from fractions import Fraction
from typing import Any, TypeVar

Fact = TypeVar("Fact")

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


def unlabelled(
    count: int, facts: Sequence[tuple[Fact, Collection[int]]], describe: Callable[[Fact, Sequence[str]], str]
) -> list[str]:
    """An identity for facts about `count` things that is the same however the things are numbered.

    Each fact comes with the things that it mentions. A thing's label is refined from the facts about it,
    so very symmetric instances may share an identity, which only ever keeps them in one split.
    """
    labels = [""] * count
    for _ in range(2):
        refined = []
        for thing in range(count):
            seen_from_thing = [*labels[:thing], "*", *labels[thing + 1 :]]
            about = sorted(describe(fact, seen_from_thing) for fact, things in facts if thing in things)
            refined.append(hashlib.sha256("|".join(about).encode()).hexdigest()[:16])
        labels = refined
    return sorted(describe(fact, labels) for fact, _ in facts)
