"""The options of a multiple-choice row, and which of them its answer names."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from string import ascii_uppercase
from typing import Any, NamedTuple

from rlvr_envs.data.cells import as_nested, as_text, is_empty
from rlvr_envs.data.unjudgeable import Unjudgeable
from rlvr_envs.util.files import DataError
from rlvr_envs.util.terminal import warn
from rlvr_generators.identity import digest
from rlvr_verifiers.reading.choices import read_choice

_WAYS = {"label": "a letter", "from 0": "a position from 0", "text": "an option's text", "from 1": "a position from 1"}
_KNOWN = "known"
"""In place of a way, where the layout leaves no doubt about the right option."""
_SEVERAL_LETTERS = re.compile(r"[A-J](?:(?:[,;、] ?| | and )?[A-J])+")
_MARKERS = [
    re.compile(rf"(?<![^\s\u3000-\u9fff\uff00-\uffef]){marker}")
    for letter in ("(?P<letter>[A-Z])", "(?P<letter>[a-z])")
    for marker in (rf"\({letter}\)", rf"{letter} ?\)", rf"{letter}[.\uff0e、]", rf"{letter}[:\uff1a]")
]


class Choices(NamedTuple):
    texts: list[str]
    """Empty if they could not be told apart."""
    letters: dict[str, str]
    """The letters of the right options, for each way of reading the answer that fits."""
    answer: str
    as_written: str | None = None
    """What the prompt gains in place of the lettered texts: nothing, if the question shows them already."""
    value: str = ""
    """The right option's value, which also scores."""

    @property
    def listed(self) -> str:
        """What goes after the question."""
        if self.as_written is not None:
            return self.as_written and f"\n\n{self.as_written}"
        return "\n\n" + "\n".join(
            f"{letter}. {text}" for letter, text in zip(ascii_uppercase, self.texts, strict=False)
        )

    def letter(self, way: str) -> str:
        if not (letter := self.letters.get(way) or self.letters.get(_KNOWN)):
            raise DataError(
                f"the answer {self.answer[:40]!r} names none of the {len(self.texts)} options as {_WAYS[way]}"
            )
        right = {text for at, text in zip(ascii_uppercase, self.texts, strict=False) if at in letter}
        if sum(text in right for text in self.texts) > len(letter):
            raise Unjudgeable("a wrong option has the same text as the right one")
        return letter


def shuffled_choices(right: Any, wrong_cells: Sequence[Any], question: str) -> Choices:
    """In the order of their hashes, which the row fixes and which favours no place."""
    cells = as_nested(wrong_cells[0]) if len(wrong_cells) == 1 else wrong_cells
    wrong = [cell for cell in (cells if isinstance(cells, list) else wrong_cells) if not is_empty(cell)]
    answer = as_text(right, "answer")
    texts = sorted(_option_texts([answer, *wrong]), key=lambda text: digest(question, text))
    return Choices(texts, {_KNOWN: ascii_uppercase[texts.index(answer)]}, answer)


def choices_in_question(question: str, answer: str) -> Choices | None:
    """None unless the question shows lettered options, and the answer is among those letters."""
    letters = _letters_in(answer)
    texts = split_options(question) if letters == answer or len(letters) > 1 else []
    if not letters or len(texts) < 3 or max(letters) not in ascii_uppercase[: len(texts)]:
        return None
    return Choices(texts, {_KNOWN: letters}, answer, as_written="")


def choices_with_value(question: str, letter: str, value: str) -> Choices:
    """The question shows the options, and the row has both the right one's letter and its value."""
    if not (letters := _letters_in(letter)):
        raise DataError(f"the letter {letter[:40]!r} names no option")
    own_letter, rest = read_choice(value)
    value = "" if _letters_in(value) == letters else rest if own_letter == letters else value
    texts = split_options(question)
    texts = texts if max(letters) in ascii_uppercase[: len(texts)] else []
    return Choices(texts, {_KNOWN: letters}, letter, as_written="", value=value if len(letters) == 1 else "")


def read_choices(cells: Sequence[Any], answer: Any, prompt: str = "") -> Choices | None:
    """None for a row without options, which some datasets mix in. A whole `prompt` may show them already."""
    value = as_nested(cells[0]) if len(cells) == 1 else None
    if isinstance(value, str) and not is_empty(value):
        return _from_one_text(as_text(value, "option"), answer)
    labels, given = _labelled(value) if len(cells) == 1 else ([], list(cells))
    while given and is_empty(given[-1]):
        given.pop()
    if not given:
        return None
    texts, letters = _option_texts(given), list(ascii_uppercase[: len(given)])
    if [_own_letter(text) for text in texts] == letters:
        texts = [text.lstrip("(")[2:].strip() or text for text in texts]
    written = _written(answer)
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
    fits = {way: letters[names.index(name)] for way, (names, name) in keys.items() if name in names[: len(texts)]}
    if not fits and (several := _letters_in(written)) and max(several) in letters:
        fits["label"] = several
    return Choices(texts, fits, written, as_written="" if len(split_options(prompt)) == len(texts) else None)


def split_options(text: str) -> list[str]:
    """The options with which a text ends, as in "A) 4 B) 5". Empty unless their letters run in order, once each."""
    for marker in _MARKERS:
        found = list(marker.finditer(text))
        starts = [index for index, each in enumerate(found) if each["letter"] in "Aa"]
        run = found[starts[-1] :] if starts else []
        if len(run) > 1 and "".join(each["letter"] for each in run).upper() == ascii_uppercase[: len(run)]:
            ends = [*(each.start() for each in run[1:]), len(text)]
            texts = [
                text[each.end() : end].partition("\n\n")[0].strip().rstrip(" ,;")
                for each, end in zip(run, ends, strict=True)
            ]
            return texts if all(texts) else []
    return []


def _from_one_text(text: str, answer: Any) -> Choices:
    texts = split_options(text)
    if texts and any(marker.match(text) and len(marker.findall(text)) == len(texts) for marker in _MARKERS):
        choices = read_choices([texts], answer)
        assert choices
        return choices
    if not (letters := _letters_in(written := _written(answer))):
        raise DataError('the options must be a list, such as ["red", "blue"], be lettered, or have a column each')
    return Choices([], {_KNOWN: letters}, written, as_written=text)


def _written(answer: Any) -> str:
    several = answer if isinstance(answer, list) else [answer]
    return as_text(", ".join(as_text(each, "answer") for each in several), "answer")


def _letters_in(answer: str) -> str:
    """Of "B", "(b)", "ACD" or "A, C". Empty for any other answer."""
    if not _SEVERAL_LETTERS.fullmatch(answer):
        letter, rest = read_choice(answer.upper() if len(answer) == 1 else answer)
        return "" if rest else letter
    letters = "".join(sorted(filter(str.isupper, answer)))
    return letters if len(set(letters)) == len(letters) else ""


def _option_texts(given: Sequence[Any]) -> list[str]:
    if not 2 <= len(given) <= len(ascii_uppercase):
        raise DataError(f"a row needs 2 to {len(ascii_uppercase)} options, not {len(given)}")
    return [as_text(text, "option") for text in given]


class Ways:
    """One file names its answers in one way: the one that fits most rows."""

    def __init__(self, columns: Sequence[str]) -> None:
        self._columns = columns
        self._fits: Counter[str] = Counter()
        self._texts_differ = False

    def count(self, row: Choices) -> None:
        self._fits.update(row.letters.keys())
        self._texts_differ |= row.letters.get("from 0") != row.letters.get("text")

    def common(self) -> str:
        fits = self._fits
        best = max(_WAYS, key=fits.__getitem__)
        if best == "from 0" and fits["text"] == fits[best] and self._texts_differ:
            raise DataError("the answers could be positions or the options' own texts; give letters instead")
        return self._usual_start() if best == "from 0" and fits["from 1"] == fits[best] else best

    def _usual_start(self) -> str:
        """For positions of which none is 0 or the last, so that only the options' columns can tell."""
        if list(self._columns) == ["choices"]:
            warn("Answers were read as in MMLU: as positions in `choices`, from 0.")
            return "from 0"
        if len(self._columns) > 1 and self._columns[0].endswith("1"):  # The answer 2 names the column "Option 2".
            return "from 1"
        raise DataError(
            "the answers could be positions from 0 or from 1, since none is 0 or the last; give letters instead"
        )


def _labelled(value: Any) -> tuple[list[str], list[Any]]:
    if is_empty(value):
        return [], []
    if isinstance(value, Mapping):
        labels, texts = (value["label"], value["text"]) if {"label", "text"} <= set(value) else (value, value.values())
    elif not isinstance(value, list | tuple):
        raise DataError('the options must be a list, such as ["red", "blue"], or have a column each')
    elif all(isinstance(item, Mapping) and "text" not in item for item in value):
        # NeMo Gym's [{"A": "4"}, {"B": "5"}]. In Parquet each has every key, and nulls.
        pairs = [pair for item in value for pair in item.items() if pair[1] is not None]
        labels, texts = [label for label, _ in pairs], [text for _, text in pairs]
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
