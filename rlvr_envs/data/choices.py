"""The options of a multiple-choice row, and which of them its answer names."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from string import ascii_uppercase
from typing import Any

from rlvr_envs.data.cells import as_nested, as_text, is_empty
from rlvr_envs.files import DataError
from rlvr_envs.terminal import warn
from rlvr_verifiers.reading.choices import read_choice

_WAYS = {"label": "a letter", "from 0": "a position from 0", "text": "an option's text", "from 1": "a position from 1"}


@dataclass(frozen=True)
class Choices:
    texts: list[str]
    places: dict[str, int]
    """The right option's place, for each way of reading the answer that fits."""
    answer: str

    def letter(self, way: str) -> str:
        if way not in self.places:
            raise DataError(
                f"the answer {self.answer[:40]!r} names none of the {len(self.texts)} options as {_WAYS[way]}"
            )
        return ascii_uppercase[self.places[way]]


def read_choices(cells: Sequence[Any], answer: Any) -> Choices | None:
    """None for a row without options, which some datasets mix in."""
    labels, given = _labelled(as_nested(cells[0])) if len(cells) == 1 else ([], list(cells))
    while given and is_empty(given[-1]):
        given.pop()
    if not given:
        return None
    if not 2 <= len(given) <= len(ascii_uppercase):
        raise DataError(f"a row needs 2 to {len(ascii_uppercase)} options, not {len(given)}")
    texts, letters = [as_text(text, "option") for text in given], list(ascii_uppercase[: len(given)])
    if [_own_letter(text) for text in texts] == letters:
        texts = [text.lstrip("(")[2:].strip() or text for text in texts]
    written = as_text(answer, "answer")
    position = written.removesuffix(".0")  # pandas writes whole numbers so, in a column with gaps.
    label = read_choice(written)[0] or written.upper()
    positions = [str(place) for place in range(len(texts) + 1)]
    keys = {
        "label": (labels or letters, label),
        "from 0": (positions[:-1], position),
        "from 1": (positions[1:], position),
    }
    if texts.count(written) == 1 and (
        isinstance(answer, str) or not isinstance(given[0], str) or written not in positions
    ):
        keys["text"] = texts, written
    places = {way: names.index(name) for way, (names, name) in keys.items() if name in names[: len(texts)]}
    return Choices(texts, places, written)


def common_way(rows: Iterable[Choices]) -> str:
    """One file names its answers in one way: the one that fits most rows."""
    rows = list(rows)
    fits = Counter(way for row in rows for way in row.places)
    best = max(_WAYS, key=fits.__getitem__)
    if (
        best == "from 0"
        and fits["text"] == fits[best]
        and any(row.places.get(best) != row.places.get("text") for row in rows)
    ):
        raise DataError("the answers could be positions or the options' own texts; give letters instead")
    if best == "from 0" and fits["from 1"] == fits[best]:
        warn("Answers were read as positions from 0, though none is 0. If they count from 1, give letters instead.")
    return best


def _labelled(value: Any) -> tuple[list[str], list[Any]]:
    if is_empty(value):
        return [], []
    if isinstance(value, Mapping):
        labels, texts = (value["label"], value["text"]) if {"label", "text"} <= set(value) else (value, value.values())
    elif not isinstance(value, list | tuple):
        raise DataError('the options must be a list, such as ["red", "blue"], or have a column each')
    elif all(isinstance(item, Mapping) for item in value):
        labels, texts = [item.get("label") for item in value], [item.get("text") for item in value]
    else:
        return [], list(value)
    try:
        return [str(label).upper() for label in labels if label is not None], list(texts)
    except TypeError:
        raise DataError("the options' labels and texts must be lists") from None


def _own_letter(text: str) -> str:
    """Of "A) red" or "(A) red"."""
    marked = text.removeprefix("(")
    return marked[0] if marked[1:2] in (")", ".", ":") and marked[:1] else ""
