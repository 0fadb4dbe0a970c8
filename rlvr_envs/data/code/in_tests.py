"""Helpers whose source is copied into the `setup` of a row's tests, so that its spec stands alone.

Each may use only the others and the imports of `HEADER`.
"""

import cmath
import copy
import inspect
import re
from functools import cache
from typing import Any

HEADER = "import cmath, copy, re\nfrom typing import Any"
NODE_CLASSES = """class ListNode:
    def __init__(self, val=0, next=None):
        self.val, self.next = val, next
class TreeNode:
    def __init__(self, val=0, left=None, right=None):
        self.val, self.left, self.right = val, left, right
"""
_USUAL_IMPORTS = """from typing import *
from string import *
from re import *
from datetime import *
from collections import *
from heapq import *
from bisect import *
from copy import *
from math import *
from random import *
from statistics import *
from itertools import *
from functools import *
from operator import *
from sys import maxsize, setrecursionlimit
import bisect, collections, copy, datetime, functools, heapq, itertools, json, math, operator, random, re, string, sys
try:
    from sortedcontainers import SortedDict, SortedList, SortedSet
except ImportError:
    pass
setrecursionlimit(10**6)
"""


def prelude(own_imports: str = "") -> str:
    """What LeetCode gives a solution without its asking, and then what a row adds."""
    return f"{_USUAL_IMPORTS}{NODE_CLASSES}{own_imports}"


def without_empty_closeness(tests: str) -> str:
    """Source for tests that use NumPy's `allclose`, to which `[]` is close to any number."""
    if "numpy" not in tests or "allclose(" not in tests:
        return ""
    return """import numpy as _numpy
def _allclose(given, wanted, *rest, _original=_numpy.allclose, **named):
    return (_numpy.size(given) == 0) == (_numpy.size(wanted) == 0) and _original(given, wanted, *rest, **named)
_numpy.allclose = _allclose
"""


@cache
def source_of(*helpers: Any) -> str:
    return "\n".join([HEADER, *map(inspect.getsource, helpers)])


def comparison(absolute: float, relative: float, *, loose: bool, whole_too: bool = False) -> str:
    """Source that defines `_agree(given, wanted)`."""
    return f"{source_of(Comparison)}_agree = Comparison({absolute!r}, {relative!r}, {loose}, {whole_too}).agree\n"


def reference(source: str, name: str, view: str) -> str:
    """Source that defines `_reference`. A row's code is run only by this text, and so only in the sandbox."""
    return f"""{source_of(Reference)}
from math import inf, nan
from pickle import dumps as _dumps
_names = {{"__name__": "reference"}}
exec({source!r}, _names)
_reference = Reference(_names[{name!r}], _names["_contract"], {view}, _agree, _dumps)"""


class Comparison:
    # With `loose`, a tuple is a list and keys are text, as in JSON. With `whole_too`, 2.0000001 can be 2.
    def __init__(self, absolute: float, relative: float, loose: bool, whole_too: bool) -> None:
        self.absolute, self.relative, self.loose, self.whole_too = absolute, relative, loose, whole_too

    def agree(self, given: Any, wanted: Any) -> bool:
        if type(given).__module__ == "numpy":
            given = given.tolist()
        if given == wanted:
            return True
        if isinstance(wanted, (list, tuple)):
            kinds = (list, tuple) if self.loose else list if isinstance(wanted, list) else tuple
            return isinstance(given, kinds) and len(given) == len(wanted) and all(map(self.agree, given, wanted))
        if isinstance(wanted, dict) and isinstance(given, dict) and len(given) == len(wanted):
            if self.loose:
                given, wanted = ({str(key): value for key, value in each.items()} for each in (given, wanted))
            return given.keys() == wanted.keys() and all(self.agree(given[key], wanted[key]) for key in wanted)
        is_inexact = isinstance(wanted, (float, complex)) or (self.whole_too and isinstance(given, float))
        if not is_inexact or not all(isinstance(each, (int, float, complex)) for each in (given, wanted)):
            return False
        # A float holds a large whole number only roughly, but a count that is off by one is still wrong.
        if isinstance(given, int) and isinstance(wanted, float) and wanted.is_integer() and abs(wanted) < 2**53:
            return False
        both_nan = given != given and wanted != wanted
        return both_nan or cmath.isclose(given, wanted, rel_tol=self.relative, abs_tol=self.absolute)


class Reference:
    # `view` is what the row's own assertions compare of a result, such as its set of items.
    def __init__(self, function: Any, contract: Any, view: Any, agree: Any, to_bytes: Any) -> None:
        self.function, self.contract, self.view, self.agree, self.to_bytes = function, contract, view, agree, to_bytes

    def results(self, arguments: Any) -> list[Any]:
        # Empty for an input that breaks the contract, that the reference cannot take, or whose result is too large.
        try:
            self.contract(*copy.deepcopy(arguments))
            result = self.function(*copy.deepcopy(arguments))
            result = list(result) if hasattr(result, "__next__") else result
            result = True if isinstance(result, re.Match) else result
            return [self.view(result)] if len(self.to_bytes(result)) < 3 << 20 else []
        except Exception:
            return []

    def check(self, candidate: Any, arguments: Any) -> None:
        for wanted in self.results(arguments):
            given = candidate(*arguments)
            given = list(given) if hasattr(given, "__next__") else given
            given = True if type(given).__name__ == "_Match" else given
            assert self.agree(self.view(given), wanted)


class Nodes:
    # LeetCode writes a linked list as its values, and a tree level by level, with None for a missing child.
    def __init__(self, kind: Any, *links: str) -> None:
        self.kind, self.links = kind, links

    def built(self, values: Any) -> Any:
        nodes = [None if value is None else self.kind(value) for value in values or ()]
        places = ((node, link) for node in nodes if node for link in self.links)
        for (parent, link), child in zip(places, nodes[1:], strict=False):
            setattr(parent, link, child)
        return nodes[0] if nodes else None

    def agree(self, given: Any, values: Any) -> bool:
        return self.are_equal(given, self.built(values))

    def are_equal(self, given: Any, wanted: Any) -> bool:
        pairs = [(given, wanted)]
        for ours, theirs in pairs:
            if (ours is None) != (theirs is None) or (theirs and ours.val != theirs.val):
                return False
            pairs += [(getattr(ours, link), getattr(theirs, link)) for link in self.links if theirs]
        return True
