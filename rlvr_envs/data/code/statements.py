"""What a problem's statement says about how outputs are judged. Few datasets mark it, so it is read from the words."""

import re
from typing import NamedTuple

from rlvr_envs.data.unjudgeable import Unjudgeable

_LONGEST_SENTENCE = 600
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n\s*\n|\n(?=\W*[A-Z])")
_MARKUP = re.compile(r"\\(?:text|math)\w{0,4}|</?\w{1,8}>|[*$`{}\\]")
_WORTH_READING = re.compile(
    r"any|arbitrary|either|also|one |valid|interact|case|matter|imi[sz]e|error|within|precis|accura|differ|toleran|"
    r"digits|places"
)

_GIVE = r"\b(?:print|output|return|write out)(?:s|ed|ing)?\b"
_NOT_DENIED = r"(?<!not )(?<!n't )(?<!never )(?<!without )"
_ANY = r"any\b(?! (?:other|extra|additional|more|further|leading|trailing|unnecessary|errors?|time|two|number of)\b)"
_SEVERAL = r"\b(?:multiple|several|many|more than one|not unique|ties?)\b"
_INTERACTIVE = re.compile(
    r"\binteractive (?:problem|task)\b|\b(?:problem|task) is interactive\b|\binteractor\b|'interactive'"
    r"|^\W*interaction\W*$"
)
_ANY_ANSWER = re.compile(
    rf"{_NOT_DENIED}{_GIVE} (?:just |out |(?:one|a) line containing )?(?:{_ANY}|an arbitrary|either (?:one|of them))\b"
    rf"|{_GIVE} (?:one (?:such|of them|possible|valid)|a valid)\b(?!.*\b(?:\w+est|first|last|minimum|maximum)\b)"
    rf"|(?:^|\bplease |, |(?<!able )(?<!possible )\bto )(?:find|construct|restore|give|report) (?:{_ANY}|one such\b)"
    rf"|{_SEVERAL}.*\b(?:you (?:can|may|are \w+ to) \w+|{_GIVE}) (?:any|whichever|anyone)\b"
    rf"|{_SEVERAL} (?:\w+ )?(?:answers|solutions|outputs)\b.*\bany\b(?: one)?(?: of \w+)?(?: \w+){{0,3}}\W*$"
    r"|\b(?:do not|don't) (?:have|need) to (?:minimi[sz]e|maximi[sz]e)\b"
)
_ALSO_ACCEPTED = re.compile(
    r"\bany\b.*\b(?:will be|is|are) (?:accepted|(?:considered|judged) (?:as )?correct)\b"
    r"|\balso (?:be )?(?:accepted|(?:considered|judged) (?:as )?correct)\b"
    r"|\balso (?:be )?an? (?:valid|correct|accepted) (?:answer|output)\b"
)
_ANY_ORDER = re.compile(
    rf"(?:{_GIVE}|\b(?:answer|result)s?\b)(?:(?!\b(?:operations?|by|if|whether)\b).)*"
    r"\bin (?:an )?(?:any|arbitrary) order\b"
    rf"|\border\b.*(?:{_GIVE}|\banswer\b).*\b(?:does not|doesn't) matter\b"
)
_ANY_CASE = re.compile(
    rf"(?:{_GIVE}|\b(?:answer|letter)s?\b).*\b(?:in (?:any|either|arbitrary) (?:letter )?(?:case|register)\b"
    r"|\bin (?:either )?(?:upper|lower)[ -]?(?:case)? or (?:in )?(?:upper|lower)[ -]?case\W*$)"
    r"|\b(?:output|answer|judge|checker|judging)s? (?:is|are) (?:case[ -]insensitive|not case[ -]sensitive)\b"
    rf"|{_GIVE}.*\((?:case[ -]insensitive|any case)\)"
    r"|^(?:the )?(?:letter )?case\b.{0,40}\b(?:does not|doesn't) matter\b"
    r"|\b(?:upper[ -]?(?:case)? and lower|lower[ -]?(?:case)? and upper)[ -]?case (?:\w+ ){1,4}accepted\b"
    r"|\bany (?:letter )?case is (?:accepted|allowed|fine)\b"
)
_ABOUT_ERROR = re.compile(r"\b(?:error|within|precision|accura\w+|differ\w*|toleran\w+)\b")
_SMALL_NUMBER = re.compile(r"(?:\b10 ?(?:\^ ?\(? ?)?|\b1e)[-−–] ?0?(\d{1,2})\b|\b0\.(0{1,11}1)\b")
_DIGITS = re.compile(r"\bat least (\d{1,2}) (?:correct )?(?:digits after|decimal (?:digits|places))")
_COARSEST, _FINEST = 2, 12


class Allowances(NamedTuple):
    any_case: bool
    tolerance: float | None


def allowances_of(statement: str, has_lists: bool) -> Allowances:
    """Raises `Unjudgeable` if one expected output cannot judge it. With `has_lists`, an output has several items."""
    any_case, digits = False, list[int]()
    for sentence in _sentences(statement):
        if _INTERACTIVE.search(sentence):
            raise Unjudgeable("the problem is interactive, so fixed inputs cannot judge it")
        is_about_case, own_digits = bool(_ANY_CASE.search(sentence)), _digits_asked(sentence)
        is_about_form = is_about_case or own_digits or re.search(r"\d\.\d|\byes\b|\bcase\b", sentence)
        if (
            _ANY_ANSWER.search(sentence)
            or (has_lists and _ANY_ORDER.search(sentence))
            or (not is_about_form and _ALSO_ACCEPTED.search(sentence))
        ) and not (own_digits and "error" in sentence):
            raise Unjudgeable(f"several outputs can be right, and the tests accept only one ({sentence[-90:]!r})")
        any_case, digits = any_case or is_about_case, digits + own_digits
    return Allowances(any_case, 10.0 ** -min(digits) if digits else None)


def _sentences(statement: str) -> list[str]:
    pieces = (piece[-_LONGEST_SENTENCE:].lower() for piece in _SENTENCE_END.split(statement))
    worthwhile = (_MARKUP.sub("", piece).replace("’", "'") for piece in pieces if _WORTH_READING.search(piece))
    return [" ".join(piece.split()) for piece in worthwhile]


def _digits_asked(sentence: str) -> list[int]:
    found = [int(count) for count in _DIGITS.findall(sentence)]
    if _ABOUT_ERROR.search(sentence):
        found += [int(power) if power else len(decimals) for power, decimals in _SMALL_NUMBER.findall(sentence)]
    return [min(count, _FINEST) for count in found if count >= _COARSEST]
