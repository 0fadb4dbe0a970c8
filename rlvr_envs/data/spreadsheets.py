"""Values that a spreadsheet has changed or added. What was typed cannot be told from them, so each gets a message."""

import re
from collections.abc import Iterable

from rlvr_envs.data.answer_forms import asks_for_date, is_calculation, is_date
from rlvr_envs.data.unjudgeable import Unjudgeable
from rlvr_envs.util.files import DataError

_CAPITALS = "A-Z\xc0-\xde\u0410-\u042f"
_ERROR = re.compile(rf"#[¡¿]?[{_CAPITALS}][{_CAPITALS}0/._ ]{{1,12}}[!?]|#N/?[ADV]|#N\.?[AB]\.?|#{{3,}}|Err:[0-9]{{3}}")
_MISSING = {"nan", "n/a", "N/A", "<NA>", "NaT"}
_ROUNDED = re.compile(r"-?[1-9][.,](?P<decimals>[0-9]+)E\+(?P<exponent>[0-9]{2,3})")
_ACCOUNTING = re.compile(r"[$€£]? ?\( ?[$€£]? ?(?:[0-9]+|[0-9]{1,3}(?P<groups>,[0-9]{3})+)(?:\.[0-9]+)? ?%?\)")
_ASKS_FOR_PAIR = re.compile(r"(?i)\bpair|\bpoint|coordinate|interval|range|domain|vertex|\([a-z], ?[a-z]\)|\\")
_WITHOUT_YEAR = re.compile(r"[0-9]{1,2}-[A-Za-z]{3}|[A-Za-z]{3}-[0-9]{2}")
_CLOCK = re.compile(r"[0-9]{1,2}:[0-9]{2}:00(?: [AP]M)?|0[0-9]:[0-9]{2}")
_TOTAL = re.compile(r"(?i)(?:(?:grand |sub-? ?)?totals?|sum|average|count|summe|gesamt|合计|总计)(?: \(.{1,20}\))? ?:?")
_ABOUT_SPREADSHEETS = re.compile(r"(?i)\b(?:excel|spreadsheet|google sheets)\b")
_LONGEST = 40
_ADVICE = "format the column as text, and type the value again"


def require_real_question(question: str, answer: object) -> None:
    if len(question) > _LONGEST:
        return
    if _TOTAL.fullmatch(question) and (str(answer).startswith("=") or not any(map(str.isalpha, str(answer or "")))):
        raise Unjudgeable(f"{question!r} is a spreadsheet's row of totals, not a question")
    if _ERROR.fullmatch(question):
        raise DataError(f"the question {question!r} is a spreadsheet's error; {_ADVICE}")


def require_undamaged_answer(answer: str, question: str, *, among_texts: bool, is_delimited: bool) -> None:
    """`among_texts` says that the column holds names and dates, not quantities."""
    if len(answer) > _LONGEST or answer.isdigit():
        return
    if answer in _MISSING:
        damage = "stands for a missing value"
    elif is_delimited and _is_accounting(answer, question):
        damage = "is how a spreadsheet writes a negative number; write it with a minus sign, or without brackets"
    elif is_delimited and _CLOCK.fullmatch(answer) and re.search(r"(?i)\bratio\b", question):
        damage = f"is a time; did a spreadsheet convert a ratio? If so, {_ADVICE}"
    else:
        damage = _damage(answer, question, among_texts)
    if damage:
        raise DataError(f"the answer {answer!r} {damage}")


def require_undamaged_options(options: Iterable[str], question: str) -> None:
    """Published sets such as MMLU have a few such rows, which should not stop the others from loading."""
    for option in options:
        if len(option) <= _LONGEST and (damage := _damage(option, question, among_texts=True)):
            raise Unjudgeable(f"the option {option!r} {damage}")


def _damage(value: str, question: str, among_texts: bool) -> str:
    if _ERROR.fullmatch(value) and not (among_texts and _ABOUT_SPREADSHEETS.search(question)):
        return "is a spreadsheet's error, not a value"
    if _is_converted_date(value, question, among_texts):
        return f"is a date; did a spreadsheet convert a fraction or a range? If so, {_ADVICE}"
    if _has_lost_digits(value):
        return f"is how a spreadsheet shortens a long number; {_ADVICE}, with a small e if it is exact"
    return ""


def _is_converted_date(value: str, question: str, among_texts: bool) -> bool:
    if not is_date(value) or asks_for_date(question):
        return False
    return not among_texts or is_calculation(question) or bool(_WITHOUT_YEAR.fullmatch(value))


def _has_lost_digits(value: str) -> bool:
    """From twelve digits on, a spreadsheet keeps three to six of them. People type 6.1E+12 and 6.022E+23."""
    if not (found := _ROUNDED.fullmatch(value)):
        return False
    decimals, exponent = len(found["decimals"]), int(found["exponent"])
    return exponent >= 11 and decimals < exponent and decimals >= (2 if exponent <= 15 else 4)


def _is_accounting(value: str, question: str) -> bool:
    """(2) may also name one of the question's numbered statements, and (1,200) be a pair."""
    if not (found := _ACCOUNTING.fullmatch(value)) or value in question:
        return False
    return not (found["groups"] and _ASKS_FOR_PAIR.search(question))
