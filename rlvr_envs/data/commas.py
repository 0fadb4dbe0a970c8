"""What a comma in a table may mean: a decimal point, a thousands mark, a list, or the end of a cell."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

_LOCAL_NUMBER = re.compile(r"-?(?:[0-9]+|[0-9]{1,3}(?:\s[0-9]{3})+|[0-9]{1,3}(?:\.[0-9]{3})+)(?:,[0-9]+)? ?%?")
_QUANTITY = re.compile(
    r"(?:\w+ ?[=≈] ?)?[-−+]?[$€£]? ?(?P<number>[0-9]+(?:[.,'\s][0-9]+)*)(?:[eE][-+]?[0-9]+)? ?(?:[%$€£°/]|[^\W\d])*"
)
_FORMS = {
    "thousands commas": r"[1-9][0-9]{0,2},[0-9]{3}",
    "thousands points": r"[1-9][0-9]{0,2}\.[0-9]{3}",
    "decimal point": r"(?:[0-9]{1,3}(?:,[0-9]{3})+|[0-9]+)\.[0-9]+|[1-9][0-9]{0,2}(?:,[0-9]{3}){2,}",
    "only decimal comma": r"[0-9]+,0[0-9]+|[0-9]{1,3}(?:[.'\s][0-9]{3})+,[0-9]+",
    "comma": r"[0-9]+,[0-9]+",
}
_FORM = re.compile("|".join(f"({pattern})" for pattern in _FORMS.values()))
_FORM_NAMES = ("", *_FORMS)
_LONGEST_NUMBER = 60
_WORD = re.compile(r"(?<![\\\w])[^\W\d_]{3}|[?=]$")
_DIGIT = re.compile("[0-9]")
_THOUSANDS = re.compile(r"[-−+]?[$€£]?[1-9][0-9]{0,2},[0-9]{3}(?:\.[0-9]+)?")
_FOR_WORDS = re.compile("note|comment|remark|hint|explanation")


@dataclass
class Column:
    """How the numbers of one column are written. It must see every cell before it is asked about any."""

    delimiter: str
    _is_all_numbers: bool = True
    _has_decimal_point: bool = False
    _has_comma: bool = False
    _has_decimal_comma: bool = False
    _has_thousands_points: bool = False

    def see(self, cell: str) -> None:
        if cell and self._is_all_numbers and not _LOCAL_NUMBER.fullmatch(cell):
            self._is_all_numbers = False
        if form := _form(cell):
            self._has_decimal_point |= form == "decimal point"
            self._has_thousands_points |= form == "thousands points"
            self._has_comma |= form in ("comma", "only decimal comma")
            self._has_decimal_comma |= form == "only decimal comma"

    @property
    def has_decimal_commas(self) -> bool:
        """Spreadsheets part cells with semicolons where they write 3,5 for 3.5."""
        if self.delimiter != ";" or not self._is_all_numbers or self._has_decimal_point:
            return False
        return self._has_decimal_comma or (self._has_comma and not self._has_thousands_points)

    def doubt(self, cell: str) -> str | None:
        """Why the cell has two readings, if it does."""
        form = _form(cell)
        if form in ("", "decimal point") or (self._has_decimal_point and not self._has_decimal_comma):
            return None
        may_be_local = self._has_decimal_comma or (self._has_comma and self.delimiter != ",")
        # Nobody pads a decimal to 1,200 or 1.200, but round thousands are common.
        is_round = cell.endswith("0")
        if form == "thousands points":
            is_doubtful = may_be_local or (self.delimiter == ";" and is_round)
        elif form == "thousands commas":
            is_doubtful = may_be_local or (self.delimiter == ";" and not is_round)
        else:
            advice = "write a decimal with a point, or a list with a space after each comma"
            return f"{cell!r} may be a decimal or a list; {advice}" if may_be_local else None
        advice = "write thousands with no mark, and decimals with a point"
        return f"{cell!r} may be a decimal or thousands; {advice}" if is_doubtful else None


@dataclass
class NextColumn:
    """The column after the answers. It takes the rest of a split answer, in a row that then looks complete."""

    key: str
    _has_words: bool = False
    _has_numbers: bool = False
    _thousands: dict[int, str] = field(default_factory=dict)
    _bracketed: dict[int, str] = field(default_factory=dict)

    def see(self, answer: str, cell: str, line: int, text: str) -> None:
        joined = f"{answer},{cell}"
        if cell.endswith((")", "]", "}")) and _left_open(answer) > 0 == _left_open(joined):
            if joined in text or f"{answer}, {cell}" in text:
                self._bracketed[line] = joined
        elif self._has_numbers:
            return
        elif _THOUSANDS.fullmatch(joined) and joined in text:
            self._thousands[line] = joined
        elif cell:
            self._has_numbers = cell.replace(".", "").isdigit()
            self._has_words = True

    @property
    def split_answers(self) -> dict[int, str]:
        """By their lines."""
        is_for_words = not self._has_numbers and (self._has_words or _FOR_WORDS.search(self.key))
        return self._bracketed | (self._thousands if is_for_words else {})


def _left_open(text: str) -> int:
    return sum(map(text.count, "([{")) - sum(map(text.count, ")]}"))


def with_decimal_point(cell: str) -> str:
    return "".join(cell.replace(".", "").replace(",", ".").split())


def _form(cell: str) -> str:
    if len(cell) > _LONGEST_NUMBER or not ("," in cell or "." in cell) or not (quantity := _QUANTITY.fullmatch(cell)):
        return ""
    found = _FORM.fullmatch(quantity["number"])
    return _FORM_NAMES[found.lastindex or 0] if found else ""


def possible_splits(cells: Sequence[str], text: str, delimiter: str) -> Iterator[tuple[int, str]]:
    """Each two neighbouring cells that read like one unquoted value: the first one's position, and that value."""
    for position, (left, right) in enumerate(pairwise(cells)):
        if not (left and right):
            continue
        if (spaced := f"{left}{delimiter} {right}") in text:
            yield position, spaced
        elif (joined := f"{left}{delimiter}{right}") in text and (
            (left[-1].isdigit() and right[0].isdigit())
            or _left_open(left) > 0
            or all(_DIGIT.search(cell) and not _WORD.search(cell) for cell in (left, right))
        ):
            yield position, joined
