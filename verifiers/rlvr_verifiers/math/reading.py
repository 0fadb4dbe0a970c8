"""From an answer's text to what it may mean."""

from collections.abc import Mapping
from itertools import pairwise
from typing import NamedTuple

from rlvr_verifiers.math.formulas import Unreadable
from rlvr_verifiers.math.nodes import Node
from rlvr_verifiers.math.notation import as_latex, comma_readings, exponent_readings, with_letter_unit
from rlvr_verifiers.math.parser import parse
from rlvr_verifiers.math.statements import interpreted
from rlvr_verifiers.math.tokens import WORD, is_letter, tokenize

_QUANTIFIERS = {WORD + "all", WORD + "every", "\\forall"}
_OPENERS = {WORD + "for", WORD + "where", WORD + "with", "\\forall"}
_LINKS = {",", "(", ")", "^", "{", "}", "\\in", *_OPENERS, *_QUANTIFIERS} | {
    WORD + word for word in ("any", "some", "is", "are", "a", "an", "arbitrary", "constant", "constants", "and", "in")
}
_DOMAINS = {"\\R": "real", "\\Z": "integer", "\\N": "natural", "\\Q": "rational", "+": "positive", "*": "positive"} | {
    WORD + word + ending: word if word != "number" else ""
    for word in ("real", "integer", "natural", "rational", "positive", "nonnegative", "nonzero", "number")
    for ending in ("", "s")
}
_MAX_QUALIFIER_TOKENS = 24


class Reading(NamedTuple):
    tokens: list[str]
    meaning: Node | Unreadable
    parameters: list[str]
    """Variables that a closing remark such as "where k is an integer" introduces."""
    domain: frozenset[str] = frozenset()


def spellings(text: str, letter_units: bool = True) -> list[list[str]]:
    """The tokens of each way to read the text, the likeliest first."""
    texts = [each for latex in exponent_readings(as_latex(text)) for each in comma_readings(latex)]
    if letter_units and (with_unit := with_letter_unit(texts[0])):
        texts.insert(1, with_unit)
    return list(map(tokenize, texts))


def read(tokens: list[str], is_function: Mapping[str, bool] | None = None) -> Reading:
    body, remark = _split_remark(tokens)
    try:
        meaning: Node | Unreadable = interpreted(parse(body, is_function or {}), "\\pm" in body or "\\mp" in body)
    except Unreadable as reason:
        meaning = reason
    if not remark or not _QUANTIFIERS.isdisjoint(remark):
        return Reading(tokens, meaning, [])
    domain = frozenset(filter(None, map(_DOMAINS.get, remark)))
    return Reading(tokens, meaning, list(dict.fromkeys(filter(is_letter, remark))), domain)


def renamed_parameters(gold: Reading, given: Reading) -> dict[str, str]:
    """Names that do not matter: those introduced, an added constant C, and the k of kπ."""
    old = [name for name in _parameters(given) if name not in gold.tokens]
    new = [name for name in _parameters(gold) if name not in given.tokens]
    return dict(zip(old, new, strict=True)) if len(old) == len(new) else {}


def _parameters(reading: Reading) -> list[str]:
    tokens = reading.tokens
    added = [token for before, token in pairwise(["+", *tokens]) if before == "+" and token in ("c", "C")]
    turns = [name for name in "kn" if name in tokens and "\\pi" in tokens and "^" not in tokens]
    return reading.parameters or added[:1] * ("+" in tokens and "x" in tokens and "b" not in tokens) + turns


def _split_remark(tokens: list[str]) -> tuple[list[str], list[str]]:
    """Takes off "for all x" or ", k ∈ Z", if it says no more than where variables range."""
    if "\\in" not in tokens and _OPENERS.isdisjoint(tokens):
        return tokens, []
    if not {"<", ">", "\\le", "\\ge", "\\ne", "\\{"}.isdisjoint(tokens):
        return tokens, []  # There, "x ∈ Z" is part of the condition.
    for start in range(max(1, len(tokens) - _MAX_QUALIFIER_TOKENS), len(tokens) - 1):
        body, remark = tokens[:start], tokens[start:]
        after_mark = remark[0] in (",", "(") and (remark[1] in _OPENERS or remark[2:3] == ["\\in"])
        if (after_mark or remark[0] in _OPENERS) and all(
            token in _LINKS or token in _DOMAINS or (is_letter(token) and token in body) for token in remark
        ):
            return body, remark
    return tokens, []
