"""Unified diffs between sets of text files."""

import difflib
import io
import re
import tokenize
from collections.abc import Iterator, Mapping
from itertools import zip_longest

from rlvr_verifiers.verdict import Wrong, quoted

_FILE = re.compile(r"^--- (?:a/)?([^\t\n]+).*\n\+\+\+ (?:b/)?([^\t\n]+).*\n(?=@@ )", re.MULTILINE)
_HUNK = re.compile(r"^@@ -(\d{1,9})(?:,(\d{1,9}))? \+\d+(?:,\d+)? @@.*\n", re.MULTILINE)
_NOWHERE = "/dev/null"
_LINES_DIFFED = 1_000
"""A longer change is written as one hunk, since difflib's time can be quadratic."""

Sources = Mapping[str, str]


def diff(before: Sources, after: Sources) -> str:
    lines = []
    for path in sorted(before.keys() | after.keys()):
        if (old := _lines(before.get(path, ""))) != (new := _lines(after.get(path, ""))) or (path in before) != (
            path in after
        ):
            lines += [f"--- {f'a/{path}' if path in before else _NOWHERE}"]
            lines += [f"+++ {f'b/{path}' if path in after else _NOWHERE}", *_hunks(old, new)]
    return "".join(f"{line}\n" for line in lines)


def apply(patch: str, before: Sources) -> dict[str, str]:
    """Raises `Wrong` if it does not fit. Hunks must be in order, and at the lines that they name."""
    after, (_, *parts) = dict(before), _FILE.split(patch.rstrip("\n") + "\n")
    if not parts:
        raise Wrong("The answer must be a unified diff.")
    for old_path, path, body in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        if path == _NOWHERE:
            after.pop(old_path, None)
        else:
            # The file keeps its own line ends, or they would show which file a bug was put into.
            end = "\r\n" if "\r\n" in (old := before.get(path, "")) else "\n"
            text = "".join(line + end for line in _patched(_lines(old), body, path))
            after[path] = text if old.endswith("\n") or not old else text.removesuffix(end)
    return after


def same_code(one: str, other: str) -> bool:
    """Comments, docstrings and spacing do not count."""
    try:
        return one == other or all(a == b for a, b in zip_longest(tokens(one), tokens(other)))
    except (SyntaxError, ValueError, tokenize.TokenError):
        return False


def tokens(source: str) -> Iterator[str]:
    strings: list[str] = []
    is_code = False  # Whether the statement so far is more than a string.
    for token in tokenize.generate_tokens(io.StringIO(source.removeprefix("\ufeff"), newline=None).readline):
        if token.type in (tokenize.INDENT, tokenize.DEDENT):
            yield tokenize.tok_name[token.type]
        elif token.type == tokenize.NEWLINE:
            yield from ["\n"] * is_code
            strings, is_code = [], False
        elif token.type == tokenize.STRING and not is_code:
            strings.append(token.string)
        elif token.type not in (tokenize.COMMENT, tokenize.NL, tokenize.ENDMARKER):
            yield from (*strings, token.string)
            strings, is_code = [], True


def shared_ends(old: list[str], new: list[str]) -> tuple[int, int]:
    """How many lines at the start are equal, and how many of the rest at the end."""
    most = min(len(old), len(new))
    head = next((count for count in range(most) if old[count] != new[count]), most)
    return head, next((count for count in range(most - head) if old[~count] != new[~count]), most - head)


def _lines(text: str) -> list[str]:
    return text.replace("\r\n", "\n").removesuffix("\n").split("\n") if text else []


def _hunks(old: list[str], new: list[str]) -> Iterator[str]:
    head, tail = (max(0, count - 3) for count in shared_ends(old, new))
    old, new = old[head : len(old) - tail], new[head : len(new) - tail]
    groups = [[("replace", 0, len(old), 0, len(new))]]
    if old and max(len(old), len(new)) <= _LINES_DIFFED:
        groups = list(difflib.SequenceMatcher(None, old, new).get_grouped_opcodes())
    for group in groups:
        (_, i, _, j, _), (_, _, i_end, _, j_end) = group[0], group[-1]
        yield f"@@ -{head + i + (i_end > i)},{i_end - i} +{head + j + (j_end > j)},{j_end - j} @@"
        for tag, i, i_end, j, j_end in group:
            yield from (("-", " ")[tag == "equal"] + line for line in old[i:i_end])
            yield from ("+" + line for line in new[j:j_end] if tag != "equal")


def _patched(old: list[str], body: str, path: str) -> Iterator[str]:
    position, (_, *hunks) = 0, _HUNK.split(body)
    for start, count, text in zip(hunks[::3], hunks[1::3], hunks[2::3], strict=True):
        first = max(0, int(start) - (count != "0"))
        yield from old[position:first]
        fits, position = position <= first, first
        for line in _lines(text):
            if line.startswith("+"):
                yield line[1:]
            elif line[:1] in " -":
                fits = fits and position < len(old) and old[position].rstrip() == line[1:].rstrip()
                yield from old[position : position + (not line.startswith("-"))]
                position += 1
        if not fits:
            raise Wrong(f"The patch does not fit {quoted(path)} at line {start}.")
    yield from old[position:]
