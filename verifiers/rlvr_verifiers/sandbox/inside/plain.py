"""Values as JSON. Whatever is received, decoding builds only standard types and the receiver's own nodes."""

import json
import re
import sys
from collections import Counter, OrderedDict, deque
from collections.abc import Callable, ItemsView, Iterator, KeysView, Mapping, ValuesView
from functools import partial
from typing import Any

from . import wire

NODE_LINKS = {"ListNode": ("next",), "TreeNode": ("left", "right")}
"""LeetCode's classes. A node crosses as its `val` and these links, and nothing else."""
_LONG_INTEGER = 1 << 4096
"""From here on, decimal digits are too slow to write and read."""
_ARRAY_KINDS = "biufcU"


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


def _array(parts: list[Any]) -> object:
    """Lists, for a receiver that has no use for NumPy."""
    items, kind, shape = parts
    if not (numpy := sys.modules.get("numpy")):
        return items
    # The width of text is left to NumPy, so that an array is never much larger than its message.
    kind = numpy.dtype(kind)
    if kind.kind not in _ARRAY_KINDS:
        raise NotPlain
    return numpy.array(items, str if kind.kind == "U" else kind).reshape(shape)


def _linked(kind: Any, links: tuple[str, ...], rows: list[Any]) -> object:
    nodes = [kind.__new__(kind) for _ in rows]
    for node, (value, *places) in zip(nodes, rows, strict=True):
        node.val = value
        for link, place in zip(links, places, strict=True):
            setattr(node, link, None if place is None else nodes[place])
    return nodes[0]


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
    "long": lambda parts: int(parts[0], 16),
    "array": _array,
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


def loads(message: bytes, classes: Mapping[str, Any] | None = None) -> Any:
    """Nodes become objects of the `classes`, by their names."""
    builders = _BUILDERS | {name: partial(_linked, kind, NODE_LINKS[name]) for name, kind in (classes or {}).items()}
    try:
        return _decode(json.loads(message), builders)
    except Exception:
        raise NotPlain from None


def report(kind: str, detail: object) -> None:
    """From a job, over its channel."""
    wire.send(wire.CHANNEL, dumps((kind, detail)))


def _encode(value: Any) -> object:
    if isinstance(value, int):
        return value if -_LONG_INTEGER < value < _LONG_INTEGER else ["long", hex(value)]
    if value is None or isinstance(value, (float, str)):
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
    if module == "numpy" and type(value).__name__ == "ndarray" and value.ndim and value.dtype.kind in _ARRAY_KINDS:
        return ["array", _encode(value.tolist()), value.dtype.str, _encode(value.shape)]
    if module in ("numpy", "array") and hasattr(value, "tolist"):
        return _encode(value.tolist())
    for kind in type(value).__mro__:
        if kind.__name__ in NODE_LINKS:
            return [kind.__name__, *_node_rows(value, NODE_LINKS[kind.__name__])]
    raise NotPlain


def _node_rows(first: object, links: tuple[str, ...]) -> Iterator[object]:
    """A row for each node, whose links are the numbers of rows. So cycles and long chains cross too."""
    nodes: list[Any] = [first]
    places = {id(first): 0, id(None): None}
    for node in nodes:
        if not all(hasattr(node, name) for name in ("val", *links)):
            raise NotPlain
        neighbours = [getattr(node, link) for link in links]
        for neighbour in neighbours:
            if id(neighbour) not in places:
                places[id(neighbour)] = len(nodes)
                nodes.append(neighbour)
        yield ["list", _encode(node.val), *(places[id(neighbour)] for neighbour in neighbours)]


def _decode(data: Any, builders: Mapping[str, Callable[[list[Any]], object]]) -> object:
    if isinstance(data, dict):
        raise NotPlain
    return builders[data[0]]([_decode(item, builders) for item in data[1:]]) if isinstance(data, list) else data
