"""Read JSON objects one by one: from JSON Lines, from an array, or indented one after another."""

import json
import re
from collections.abc import Iterator
from typing import IO, Any

from rlvr_envs.util.inputs import MAX_ROW_CHARACTERS, DataError, PathLike, Piece, check_text

_READ_CHARACTERS = 1 << 16
_LONGEST_TOKEN = len("-Infinity")
_GAP = re.compile(r"[\s,\ufeff\x1a]+")
_REST_OF_LINE = re.compile(r"[ \t,]*(?:\r\n?|\n)?")
_LINE_END = re.compile(r"\r\n?|\n")
_NEXT_INDENTED_RECORD = re.compile(r"[\r\n](?=\{)")
_DECODER = json.JSONDecoder()


def json_pieces(file: IO[str], name: PathLike) -> Iterator[Piece]:
    """A bad record comes as an error, if it is clear where the next one starts. Otherwise it raises."""
    window = _Window(file, name)
    is_first, is_array, is_closed = True, False, False
    count, last_line = 0, 0
    while window.start < len(window.text) or window.grow():
        place, text, start = window.place, window.text, window.start
        if gap := _GAP.match(text, start):
            yield Piece(place, None, window.take(gap.end()))
            continue
        if is_closed:
            raise DataError(f"{place}: text follows the JSON array; each line must hold one JSON object")
        if (is_first and text[start] == "[") or (is_array and text[start] == "]"):
            is_array, is_closed = True, not is_first
            yield Piece(place, None, window.take(start + 1))
        else:
            count += 1
            if window.line == last_line:  # A whole array may be on one line.
                place = f"{name}, row {count} on line {last_line}"
            last_line = window.line
            record, text = _record(window, place, is_array)
            yield Piece(place, check_text(text, place, "JSON Lines") or record, text)
        is_first = False
    if is_array and not is_closed:
        raise DataError(f"{window.place}: not valid JSON (the array is never closed); is the file cut short?")


def _record(window: "_Window", place: str, is_in_array: bool) -> tuple[dict[str, Any] | DataError, str]:
    while True:
        try:
            record, end = _DECODER.raw_decode(window.text, window.start)
        except (ValueError, RecursionError) as error:
            reason = getattr(error, "msg", "too deep or too large").removesuffix(" at")
            at_the_end = len(window.text) - getattr(error, "pos", 0) <= _LONGEST_TOKEN
            if (at_the_end or reason.startswith("Unterminated")) and window.grow():
                continue
            fault = DataError(f"{place}: not valid JSON ({reason}); each line must hold one JSON object")
            if is_in_array:
                raise fault from None
            return fault, window.take_bad_record()
        if isinstance(record, dict):
            rest = _REST_OF_LINE.match(window.text, end)
            return record, window.take(rest.end() if rest else end)
        fault = DataError(f"{place}: expected a JSON object, found {type(record).__name__}")
        return fault, window.take(end) if is_in_array else window.take_bad_record()


class _Window:
    """What has been read of a file and not yet taken is `text[start:]`."""

    def __init__(self, file: IO[str], name: PathLike) -> None:
        self._file, self._name, self.line = file, str(name), 1
        self.text, self.start = "", 0

    @property
    def place(self) -> str:
        return f"{self._name}, line {self.line}"

    def grow(self) -> bool:
        """A record is parsed from its start again each time, so a long one gets several times as much."""
        waiting = self.text[self.start :]
        if len(waiting) >= MAX_ROW_CHARACTERS:
            raise DataError(f"{self.place}: a row is over the limit of {MAX_ROW_CHARACTERS:,} characters")
        size = min(3 * len(waiting), MAX_ROW_CHARACTERS - len(waiting))
        more = self._file.read(size) if _LINE_END.search(waiting) else self._file.readline(size + _READ_CHARACTERS)
        if more.endswith("\r"):  # A line feed may belong to it.
            more += self._file.read(1)
        self.text, self.start = waiting + more, 0
        return bool(more)

    def take(self, end: int) -> str:
        taken, self.start = self.text[self.start : end], end
        self.line += taken.count("\n")
        if "\r" in taken:
            self.line += taken.count("\r") - taken.count("\r\n")
        return taken

    def take_bad_record(self) -> str:
        """It ends with its line, unless it is indented over several."""
        ending = _NEXT_INDENTED_RECORD if self.text.startswith(("{\n", "{\r"), self.start) else _LINE_END
        while not (found := ending.search(self.text, self.start)) and self.grow():
            pass
        return self.take(found.end() if found else len(self.text))
