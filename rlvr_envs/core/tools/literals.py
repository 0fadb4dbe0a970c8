"""Read the literals in a tool call that is written like Python, or with bare keys. Nothing is ever run."""

import re
from collections.abc import Iterator
from typing import Any

from rlvr_verifiers.limits import MAX_NESTING

_SPACE = re.compile(r"\s*+")
_BARE_KEY = re.compile(r"[^\W\d][\w.-]{0,200}+(?=\s*+:)")
_WORD = re.compile(r"[A-Za-z]{1,10}\b")
_WORDS = {"true": True, "false": False, "none": None, "null": None}
_NUMBER = re.compile(
    r"[-+]?(?:[0-9]{1,400}(?:_[0-9]{3}){0,99}(?P<point>\.[0-9]*)?|(?=\.[0-9])\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
)
_QUOTE = re.compile(r"""(?P<raw>[rR]?)(?P<quote>'''|\"\"\"|'|")""")
_AFTER_STRING = re.compile(r"\s*+(?:[,:)\]}]|\Z)")
_ESCAPE = re.compile(
    r"\\(?:x([0-9a-fA-F]{2})|u([0-9a-fA-F]{4})|U(000[0-9a-fA-F]{5}|0010[0-9a-fA-F]{4})|(.))", re.DOTALL
)
_ESCAPED = dict(zip("nrtbfav0\\'\"", "\n\r\t\b\f\a\v\0\\'\"", strict=True)) | {"\n": ""}


class Unreadable(Exception):
    def __init__(self, reason: str, position: int) -> None:
        """`position` is how far the text was read. Nothing before it starts another call."""
        super().__init__(reason)
        self.position = position


class Literals:
    """A cursor in a text. `quote` is a mark that stands around strings in which nothing is escaped."""

    def __init__(self, text: str, position: int, quote: str = "") -> None:
        self.text, self.position, self._quote = text, position, quote

    def take(self, expected: str) -> bool:
        start = self._after_spaces()
        if is_there := self.text.startswith(expected, start):
            self.position = start + len(expected)
        return is_there

    def match(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self.text, self._after_spaces()):
            self.position = found.end()
        return found

    def items(self, closing: str) -> Iterator[None]:
        """Yields for each item up to the closing bracket, which the caller then reads."""
        while not self.take(closing):
            yield
            if self.take(closing):
                return
            if not self.take(","):
                raise Unreadable(f"expected a comma or {closing} after a value", self.position)

    def value(self, depth: int = 0) -> Any:
        if depth > MAX_NESTING:
            raise Unreadable("it is too deeply nested", self.position)
        if (text := self._string()) is not None:
            return text
        for opening, closing in ("[]", "()"):
            if self.take(opening):
                return [self.value(depth + 1) for _ in self.items(closing)]
        if self.take("{"):
            return {self._key(depth): self.value(depth + 1) for _ in self.items("}")}
        if number := self.match(_NUMBER):
            return int(number[0]) if number[0].lstrip("+-").replace("_", "").isdigit() else float(number[0])
        if (word := self.match(_WORD)) and word[0].lower() in _WORDS:
            return _WORDS[word[0].lower()]
        raise Unreadable("a value must be a string, a number, a list, a dict, True, False or None", self.position)

    def _key(self, depth: int) -> str:
        key = bare[0] if (bare := self.match(_BARE_KEY)) else self.value(depth + 1)
        if not (isinstance(key, str | int) and self.take(":")):
            raise Unreadable("expected a name and a colon", self.position)
        return str(key)

    def _string(self) -> str | None:
        if self._quote and self.take(self._quote):
            start, end = self.position, self.text.find(self._quote, self.position)
            if end < 0:
                raise Unreadable("a string is never closed", len(self.text))
            self.position = end + len(self._quote)
            return self.text[start:end]
        if not (opening := self.match(_QUOTE)):
            return None
        # Some templates teach strings with raw line breaks and quotes, so a quote ends one only before a delimiter.
        for found in re.compile(rf"\\.|{opening['quote']}(?!{opening['quote'][0]})", re.DOTALL).finditer(
            self.text, opening.end()
        ):
            if found[0] == opening["quote"] and _AFTER_STRING.match(self.text, found.end()):
                self.position, written = found.end(), self.text[opening.end() : found.start()]
                return written if opening["raw"] else _unescaped(written)
        raise Unreadable("a string is never closed", len(self.text))

    def _after_spaces(self) -> int:
        spaces = _SPACE.match(self.text, self.position)
        assert spaces
        self.position = spaces.end()
        return self.position


def _unescaped(written: str) -> str:
    def character(escape: re.Match[str]) -> str:
        code = escape[1] or escape[2] or escape[3]
        return chr(int(code, 16)) if code else _ESCAPED.get(escape[4], escape[0])

    # JSON writes a character beyond 16 bits as two halves.
    return _ESCAPE.sub(character, written).encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")
