"""Values as JSON. Whatever is received, decoding builds only standard types, with their standard behaviour."""

import json
import re
from collections import Counter, OrderedDict, deque
from collections.abc import Callable, ItemsView, Iterator, KeysView, ValuesView
from typing import Any

from . import wire


class NotPlain(Exception):
    pass


class _Match:
    """Stands for a regular expression's match: true, and equal to nothing."""


def _fraction(parts: list[int]) -> object:
    from fractions import Fraction

    return Fraction(*parts)


def _decimal(parts: list[str]) -> object:
    from decimal import Decimal

    return Decimal(parts[0])


_TYPES = {kind.__name__: kind for kind in (bool, int, float, complex, str, bytes, list, tuple, set, frozenset, dict)}
_BUILDERS: dict[str, Callable[[list[Any]], object]] = {
    "list": list,
    "tuple": tuple,
    "set": set,
    "frozenset": frozenset,
    "deque": deque,
    "iterator": iter,
    "dict": dict,
    "OrderedDict": OrderedDict,
    "Counter": lambda pairs: Counter(dict(pairs)),
    "keys": lambda keys: dict.fromkeys(keys).keys(),
    "items": lambda pairs: dict(pairs).items(),
    "bytes": bytes,
    "bytearray": bytearray,
    "range": lambda parts: range(*parts),
    "complex": lambda parts: complex(*parts),
    "match": lambda _: _Match(),
    "type": lambda parts: _TYPES[parts[0]],
    "Fraction": _fraction,
    "Decimal": _decimal,
}
_COLLECTIONS: tuple[tuple[Any, str], ...] = (
    *((kind, kind.__name__) for kind in (list, tuple, set, frozenset, deque, bytes, bytearray)),
    *((KeysView, "keys"), (ItemsView, "items"), (ValuesView, "list"), (Iterator, "iterator")),
)


def dumps(value: object) -> bytes:
    try:
        return json.dumps(_encode(value)).encode()
    except RecursionError:
        raise NotPlain from None


def loads(message: bytes) -> Any:
    try:
        return _decode(json.loads(message))
    except Exception:
        raise NotPlain from None


def report(kind: str, detail: object) -> None:
    """From a job, over its channel."""
    wire.send(wire.CHANNEL, dumps((kind, detail)))


def _encode(value: Any) -> object:
    if value is None or isinstance(value, int | float | str):
        return value
    for kind, tag in _COLLECTIONS:
        if isinstance(value, kind):
            return [tag, *map(_encode, value)]
    if isinstance(value, dict):
        tag = next(kind.__name__ for kind in (Counter, OrderedDict, dict) if isinstance(value, kind))
        return [tag, *map(_encode, value.items())]
    if isinstance(value, range):
        return ["range", value.start, value.stop, value.step]
    if isinstance(value, complex):
        return ["complex", value.real, value.imag]
    if type(value) is type and value in _TYPES.values():
        return ["type", value.__name__]
    if isinstance(value, re.Match | _Match):
        return ["match"]
    module = type(value).__module__
    if module == "fractions":
        return ["Fraction", value.numerator, value.denominator]
    if module == "decimal":
        return ["Decimal", str(value)]
    if module in ("numpy", "array") and hasattr(value, "tolist"):
        return _encode(value.tolist())
    raise NotPlain


def _decode(data: Any) -> object:
    if isinstance(data, dict):
        raise NotPlain
    return _BUILDERS[data[0]]([_decode(item) for item in data[1:]]) if isinstance(data, list) else data
