"""Keep a million specs small, while each stays a plain dict of its own."""

import sys
from collections.abc import Mapping
from functools import lru_cache
from typing import Any


def compact_spec(spec: Mapping[str, Any]) -> dict[str, Any]:
    compact = _with_shared_keys(spec)
    compact["args"] = _with_shared_keys(spec["args"])
    return compact


def shared(text: str) -> str:
    """One object for a short text that many rows repeat."""
    return _first_seen(text) if len(text) < 24 else text


@lru_cache(maxsize=1 << 14)
def _first_seen(text: str) -> str:
    return text


def _with_shared_keys(values: Mapping[str, Any]) -> dict[str, Any]:
    """The attribute dicts of one class's instances store their keys once (PEP 412), which halves each of them."""
    compact = vars(_class_for(tuple(values))())
    for key, value in values.items():
        compact[sys.intern(key)] = shared(value) if type(value) is str else value
    return compact


@lru_cache(maxsize=256)
def _class_for(keys: tuple[str, ...]) -> type:
    return type("SharedKeys", (), {})
