"""Read a reference answer."""

import re
from typing import NamedTuple

from rlvr_verifiers.limits import MAX_ANSWER_CHARACTERS, MAX_REPLY_CHARACTERS, OverLimit
from rlvr_verifiers.math.finding.closing import closing_answer
from rlvr_verifiers.math.finding.final import final_answer
from rlvr_verifiers.math.finding.stated import stated_answer
from rlvr_verifiers.math.formulas import Unreadable
from rlvr_verifiers.math.nodes import Node, number, walk
from rlvr_verifiers.math.reading import Reading, read, spellings
from rlvr_verifiers.math.tokens import WORD, is_number
from rlvr_verifiers.math.wording import chosen_letters, verdict, wording
from rlvr_verifiers.reading.choices import read_choice
from rlvr_verifiers.verdict import quoted

_MARKED = re.compile(r"\\boxed|\\fbox|####|nswer|NSWER")
_BOX_WITHOUT_BRACES = re.compile(r"\\boxed +([^\s${}]+)")
_ANSWER_LABEL = re.compile(
    r"\A[\s$]*+\\text(?:bf)? ?\{ ?(?:(?:the|final) ){0,2}answers?(?: is)? ?:? ?\} ?:?", re.IGNORECASE
)
_LOST_DEGREE_SIGN = re.compile(
    r"(?<=[0-9}])\^(?:\{ ?\}|(?= ?(?:[,)\]$<=]|\\\)|\\text ?\{ ?(?:or|and)\b|(?:or|and) |\.?\Z)))"
)
_BARE_LABEL = re.compile(
    r"\A(\$?\\text\{ ?[A-Z][a-z]{3,}(?: (?!on\b|in\b|is\b)[a-z]+){0,2} ?\})(?=[\s\\,;]*(?:left)?[(\[][^,]+,)"
)
_SOLUTION = re.compile(r"[a-z]{2} [a-z]{2,} .*[.:\n]\s.*(?:=|\bis|\bare|\bgets?|\bhas|\bof) ", re.DOTALL)
_MISSING = {"nan", "null", "notfound", "n/a", "#n/a", "<na>", "#value!", "#ref!", "#div/0!", "#name?"}
# What is left of \frac or \times after a trip through a string whose backslashes were not escaped.
_UNESCAPED = re.compile(
    r"\f(?=rac|orall)|\x08(?=egin|inom|oxed|eta|ar)|\a(?=lpha|ngle|pprox)|\v(?=ec|ar)"
    r"|\t(?=ext[{b]|imes\b|heta|an\b|frac)|\r(?=ight\b|floor|ceil|angle)"
)
_ESCAPES = {"\a": "\\a", "\b": "\\b", "\v": "\\v", "\f": "\\f", "\t": "\\t", "\r": "\\r"}


class Gold(NamedTuple):
    text: str
    readings: list[Reading]
    """Ways to read it that an answer may equal in value."""
    spellings: list[list[str]]
    """Ways to read it that an answer may repeat."""
    letter: str
    """Set if it is the letter of a choice."""
    verdict: bool | None
    """Set if it is yes or no."""
    letters: str
    """Set if it may be the letters of several choices."""
    wording: str
    """Set if it has several words."""

    @property
    def is_words(self) -> bool:
        if self.letter or self.verdict is not None:
            return True
        return all(token[0] == WORD or token == "," for token in self.spellings[0])

    @property
    def part_count(self) -> int:
        """How many values it lists."""
        meaning = self.readings[0].meaning
        if isinstance(meaning, Node) and meaning.kind in ("list", "set", "record", "tuple"):
            return len(meaning.parts)
        return max(1, len(self.letters))


def read_gold(gold: str) -> Gold:
    """Raises `ValueError`. One that is well formed, but past the grammar, can still be matched token for token."""
    try:
        text = _final_answer(gold)
        letter, rest = read_choice(text)
        # Extracted formulas space their letters out, so only in plain text is the m of "2 m" a unit.
        is_plain = "$" not in text and "\\" not in text
        tokens = spellings(rest or text, letter_units=is_plain)
        if (labelled := _BARE_LABEL.sub(r"\1: ", text)) != text:
            tokens.insert(0, spellings(labelled)[0])
        readings = [read(each) for each in tokens if each is tokens[0] or _has_unit(each)]
    except OverLimit as reason:
        raise ValueError(f"unreadable gold {quoted(gold)}: {reason}") from None
    if flaw := _flaw(text, readings[0]):
        raise ValueError(f"unreadable gold {quoted(gold)}: {flaw}")
    words = wording(tokens[0]) if sum(token[0] == WORD for token in tokens[0]) > 1 else ""
    if any(map(is_number, tokens[0])):
        return Gold(text, readings, tokens, letter, None, "", words)
    return Gold(text, readings, tokens, letter, verdict(text, alone=True), chosen_letters(text), words)


def with_backslashes(text: str) -> str:
    return text if text.isprintable() else _UNESCAPED.sub(lambda control: _ESCAPES[control[0]], text)


def _has_unit(tokens: list[str]) -> bool:
    return "," not in tokens and any(token[0] == WORD for token in tokens)


def _final_answer(gold: str) -> str:
    if len(gold) > MAX_REPLY_CHARACTERS:
        raise OverLimit("characters", MAX_REPLY_CHARACTERS)
    gold = with_backslashes(gold)
    if label := _ANSWER_LABEL.match(gold):
        gold = gold[label.end() :]
    found = None
    if _MARKED.search(gold):
        marked = _BOX_WITHOUT_BRACES.sub(r"\\boxed{\1}", gold)
        found = final_answer(marked, unmarked=False)
        if found is None:
            found = stated_answer(gold) or None
    if found is None and len(gold) > 30 and _SOLUTION.search(gold[-400:]):
        found = closing_answer(gold, wants_words=False) or None
    text = (gold if found is None else found).strip()
    if "^" in text:
        text = _LOST_DEGREE_SIGN.sub(r"^\\circ", text)
    if len(text) > MAX_ANSWER_CHARACTERS:
        raise OverLimit("characters in an answer", MAX_ANSWER_CHARACTERS)
    return text


def _flaw(text: str, reading: Reading) -> str:
    tokens, meaning = reading.tokens, reading.meaning
    if not tokens or text.lower() in _MISSING:
        return "it holds no answer"
    if tokens in (["<"], [">"], ["="], ["\\le"], ["\\ge"]):  # The answer to "compare these".
        return ""
    if isinstance(meaning, Unreadable):
        if meaning.incomplete or tokens.count("{") != tokens.count("}"):
            return "it is incomplete"
        return "" if any(character.isalnum() for token in tokens for character in token) else "it holds no answer"
    zero_divisor = Node("function", (number(0),), "inverse")
    return "it divides by zero" if "0" in tokens and zero_divisor in walk(meaning) else ""
