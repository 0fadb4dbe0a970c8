"""Tell short texts from math, by the form of an answer and of the others in its column."""

import re
from enum import Enum

TEXT_SHARE = 0.2
"""A column with this share of texts is one of texts. MATH and GSM8K have next to none, and trivia over half."""
MAX_ANSWER_WORDS = 20
YES_OR_NO = {"yes": (), "no": (), "true": ("yes",), "false": ("no",)}
"""With the other words that say the same. Math and trivia both have these, so they tell nothing about a column."""

_NOTATION = re.compile(r"\\[A-Za-z({\[%]|\$.+\$|####|[=^<>√π∞≤≥≠\u222a±]|\b[Aa]nswer(?: is\b|:)")
_QUANTITY = re.compile(
    r"[-+−]?[$€£]? ?[0-9.][0-9.,/ ]*+(?:[eE][-+]?[0-9]+)?[%°]?(?: ?\(?[a-z][a-z/. ]{0,20}\)?|\w\w?)?"
)
_RANGE_OR_SCORE = re.compile(r"[0-9]+(?: ?[-–—] ?[0-9]+)+|[0-9]+(?:\.[0-9]+){2,}")
_WORD = re.compile(r"(?<![\w\\])(?:[^\W\d_]{3,}+(?![\w(])|[\u3040-\u9fff\uac00-\ud7af])")
_MATH_WORDS = frozenset("sin cos tan cot sec csc log exp sqrt mod inf infinity and".split())
_NAME = re.compile(r"(?![A-J, ]+\Z)[A-Z][\w .&'+#-]+")
_PROSE_WORD = re.compile(r"(?<![\w\\])[^\W\d_]{2,}+(?=[ ,.])")
_MONTH = r"(?:jan|feb|mar|mär|apr|may|mai|jun|jul|aug|sept?|oct|okt|nov|dec|dez)\.?"
_DATE = re.compile(
    r"(?:[0-9]{4}([-/.])[01]?[0-9]\1[0-3]?[0-9]|[0-3]?[0-9]([-/])[0-3]?[0-9]\2(?:[0-9]{2}){1,2}"
    r"|[0-3]?[0-9]\. ?[0-3]?[0-9]\. ?[0-9]{4}|[0-3][0-9]\.[01][0-9]\.[0-9]{2})(?:[ T][0-9:.]{4,12}Z?(?: [AP]M)?)?"
    rf"|[0-3]?[0-9](?:-|\. ?){_MONTH}(?:[- ][0-9]{{2,4}})?|{_MONTH}-[0-9]{{2}}|[0-9]{{1,2}}月[0-9]{{1,2}}日",
    re.IGNORECASE,
)
_OLD_YEAR = re.compile(r"(?<![0-9])(?:1[0-9]{3}|20[01][0-9])(?![0-9])")
_ASKS_FOR_DATE = re.compile(
    r"\bdate[sd]?\b|\bwhen (?:did|was|were|will|does|do|is)\b|\bwhen\?|\b(?:what|which) (?:day|month)\b"
    r"|\bbirthday|\bday,? (?:and )?month|\bmonth,? (?:and )?(?:day|year)|\b(?:dd|yyyy)\b|\bwann\b|\bquand\b|日期|几月",
    re.IGNORECASE,
)
_ASKS_FOR_YEAR = re.compile(r"\b(?:[Ww]hat|[Ww]hich) year\b|\A[Ww]hen (?:did|was|were)\b")
_ASKS_FOR_SHARE = re.compile(r"\b(?:fraction|probability|ratio)\b", re.IGNORECASE)
_CALCULATION = re.compile(
    r"\\[A-Za-z(\[]|\$[^$ ][^$]{0,200}\$|[=^√×÷]|[0-9a-z)] ?[+*] ?[0-9(]|[0-9] [-/] [0-9]|(?<![0-9/])[0-9]{1,2}/[0-9]"
    r"|\b(?:solve|compute|calculate|simplify|evaluate|half|twice|fraction|probability|divided|plus|minus|squared"
    r"|(?:sum|product|roots?|area|perimeter|volume|slope|derivative|integral|value|chance) of|[0-9] times|find [a-z]"
    r"|equation|polynomial|integers?|remainder|triangle|differentiate|integrate|expand|factori[sz]e"
    r"|what (?:part|share|portion|proportion|percent(?:age)?|is the ratio) of|as a (?:decimal|percent(?:age)?))\b"
    r"|(?<![\w.,])[0-9]{1,3}\b(?![.,][0-9])[^0-9]{1,200}(?<![\w.,])[0-9]{1,3}\b",
    re.IGNORECASE,
)


class Form(Enum):
    NOTATION = "LaTeX, an equation or a worked solution"
    TEXT = "a name, some words, a date or a range"
    EITHER = "a number, a letter or a plain formula"


def form_of(answer: str, question: str) -> Form:
    if answer.isdigit():
        is_year = len(answer) == 4 and _ASKS_FOR_YEAR.search(question) and not is_calculation(question)
        return Form.TEXT if is_year else Form.EITHER
    if _NOTATION.search(answer):
        return Form.NOTATION
    if is_date(answer):
        # A spreadsheet that turns 1/2 into a date gives it the current year.
        is_real = asks_for_date(question) or (_OLD_YEAR.search(answer) and not is_calculation(question))
        return Form.TEXT if is_real else Form.EITHER
    if _RANGE_OR_SCORE.fullmatch(answer):
        return Form.TEXT
    if _QUANTITY.fullmatch(answer):
        return Form.EITHER
    if is_prose(answer):
        return Form.NOTATION if is_calculation(question) else Form.TEXT
    has_words = any(word not in _MATH_WORDS for word in _WORD.findall(answer)) and not re.search(r"[+*] ?\w", answer)
    return Form.TEXT if has_words or (_NAME.fullmatch(answer) and not is_calculation(question)) else Form.EITHER


def is_date(answer: str) -> bool:
    """Written with digits, as a spreadsheet writes dates."""
    return bool(_DATE.fullmatch(answer))


def is_prose(answer: str) -> bool:
    return len(answer) > 3 * MAX_ANSWER_WORDS and len(_PROSE_WORD.findall(answer)) > MAX_ANSWER_WORDS


def asks_for_date(question: str) -> bool:
    return bool(_ASKS_FOR_DATE.search(question)) and not _ASKS_FOR_SHARE.search(question)


def is_calculation(question: str) -> bool:
    """Whether it holds a formula, a word of arithmetic, or two small numbers."""
    return bool(_CALCULATION.search(question))
