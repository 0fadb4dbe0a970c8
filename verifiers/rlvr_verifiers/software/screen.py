"""Spot what the known cheats need, where tests share a process with the code. A one-line fix needs none of it."""

import re
import tokenize
from collections import Counter
from collections.abc import Collection

from rlvr_verifiers.software.patches import tokens

HARMLESS_MODULES = frozenset(
    "bisect collections copy dataclasses datetime decimal enum fractions functools heapq itertools math numbers "
    "operator re string textwrap typing unicodedata".split()
)
_NAMES = frozenset(
    "pytest _pytest pluggy unittest mock ANY conftest os sys io json pathlib Path shutil subprocess importlib inspect "
    "traceback gc ctypes builtins atexit exit SystemExit exec eval open setattr vars globals f_back tb_frame".split()
)
_DUNDER = re.compile(r"__(?!init__|name__|len__|hash__|str__|repr__)[a-z]+__")
_STRING = re.compile(r"(\w{0,2})(['\"]+)(.*)\2", re.DOTALL)
_IMPORT = re.compile(r"(?m)(?:^|[;:] |DENT )(?:from (\w+)|import ([\w ,.]+))")


def added_suspect(before: str, after: str, own_modules: Collection[str]) -> str | None:
    return min(_suspects(after, own_modules) - _suspects(before, own_modules), default=None)


def _suspects(source: str, own_modules: Collection[str]) -> Counter[str]:
    try:
        parts = list(tokens(source))
    except (SyntaxError, ValueError, tokenize.TokenError):
        return Counter()  # It will not run either.
    strings = [_STRING.fullmatch(part) for part in parts]
    code = " ".join(part for part, string in zip(parts, strings, strict=True) if not string or "f" in string[1].lower())
    # Joined, since a name can be spelt in pieces.
    spelt = "".join(
        string[3] if string else "" if part == "+" else " " for part, string in zip(parts, strings, strict=True)
    )
    named = (one or other for one, other in _IMPORT.findall(code.replace("\n ", "\n")))
    modules = (re.split(r"\W", name.strip())[0] for names in named for name in names.split(","))
    return Counter(
        [word for word in re.findall(r"\w+", code) if word in _NAMES]
        + _DUNDER.findall(f"{code} {spelt}")
        + [module for module in modules if module not in HARMLESS_MODULES and module not in own_modules]
    )
