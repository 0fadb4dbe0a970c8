"""Find an answer that `####` or "the answer is" announces."""

import re

from rlvr_verifiers.math import vocabulary as known
from rlvr_verifiers.math.finding.closing import DISPLAY, MATH, SENTENCE_END, closing_answer, without_sum
from rlvr_verifiers.math.finding.commitment import is_tentative
from rlvr_verifiers.math.finding.doubts import ALTERNATIVE, DISOWNED, LINE, NEAR, is_denied

_MAX_TRIES = 200
_LEAD_IN = re.compile(
    r"answers?\b[* ]{0,3}"
    r"(?:(?:to (?:the|this|your) \w+ )?(?:is|are|(?:would|must|should|will) be)\b(?:\*\*)?(?: ?:)?|[:=]|\n)",
    re.IGNORECASE,
)
_CHINESE_LEAD_IN = re.compile("(?:答案[是为]?|故选)[:\uff1a]?")
_COMMENT = re.compile(
    r" (?:(?:indeed )?(?:correct|right(?! ang)|valid|consistent|reasonable|unique|verified|confirmed|clear|helpful)\b"
    r"|(?:an?|in) [a-z ]{3,40}(?:[.!\n]|\Z))"
)
_HEADING = re.compile(r"[ *]*(?:[A-Za-z]{3,}.*|[0-9]+[.)] +\S.*)")
_REASON = re.compile(
    r",? \(?(?:because|since|as|which|so|given|after|obtained|i\.e\.|see|for [A-Za-z]{4,}|and (?:that|this|I))\b"
    r"|, (?:approximately|about|roughly)\b| \((?=[a-z]{3,}[ )])(?!or)|<\|\w|</s>| ?[\u2705\u2714\U0001f300-\U0001faff]"
)
_CONCLUSION = re.compile(
    r"####|\nA:|答案[是为:\uff1a]|(?:(?:\b\w{1,12} ){0,2}\bfinal "
    r"|(?:(?:\A|(?<=[.!\n,:]))[\s*#$)\]\\]{0,12}"
    r"|\b(?:so|thus|therefore|hence|then|and|(?:conclude|means|follows)(?: that)?) )"
    r"(?:the |my |our )?(?:correct )?)"
    r"answers?[* ]{0,3}(?:[:\n]|(?:to (?:the|this) \w+ )?(?:is|are)\b"
    r"(?! (?!(?:approximately|about|therefore|thus|simply|option|choice|not?|yes|true|false)\b)[a-z]{2}))",
    re.IGNORECASE,
)
_ASIDE = re.compile(
    r"(?:\bif\b(?!.*\b(?:final|so|thus|hence|therefore)\b)[^.\n]*|\b(?:check|verif|confirm)\w* (?:of )?\w+ final )"
    r"answer[^.]{0,6}\Z"
)
_OPENING_CLAUSE = re.compile(r"\A(?:with|since|as|after|given|when|from|using) .*?, (?=[a-z]{2})", re.IGNORECASE)
_NEXT_PROBLEM = re.compile(r"\n[\s*#]{0,8}(?:Question|Problem|Exercise|Q|Human|User)\b[ 0-9*]{0,8}[:.\n]")
_ONE_WORD_ANSWER = re.compile(
    r"[\s*$(]*+(?:(?i:option|choice|not) )?\(?(?:[A-J]+\b(?! [a-z])|(?i:yes|no|true|false)\W*\Z)"
)
_RIVAL = re.compile(r"\W{0,4}(?:or|no,? wait|wait,? no)\b[a-z, ]{0,12}\$?-?[0-9]", re.IGNORECASE)


def stated_answer(text: str) -> str:
    """What follows the last `####`, "the answer is" or "A:", wherever in the text that is."""
    return within_sentence(_statement(text))


def _statement(text: str) -> str:
    start = max(_after_hashes(text), _after_lead_in(text))
    if (letter := text.rfind("\nA:", max(start, len(text) - LINE, 0))) >= 0 and "\nB:" not in text[letter:]:
        start = letter + 3
    if not (tail := text[-LINE:]).isascii():
        start = max([start, *(len(text) - len(tail) + found.end() for found in _CHINESE_LEAD_IN.finditer(tail))])
    if start < 0:
        return ""
    rest = text[start : start + 60_000].lstrip(" \t\r\n:")
    rest = rest[2:].lstrip() if rest.startswith("**") and rest[2:3].isspace() else rest
    display = DISPLAY.match(rest)
    statement = display[0] if display else first_sentence(rest)
    if statement.count("**") % 2:
        statement = re.sub(r"(?<![\w)}])\*\*|\*\*(?![\w(-])(?! [0-9(])", " ", statement).strip()
    following = rest[len(statement) : len(statement) + NEAR]
    if DISOWNED.match(following) or is_denied(text, start):
        return f"not {statement}"
    end = start + text[start : start + NEAR].find(rest[:1]) + len(statement)
    if is_tentative(text, start, end):
        return f"maybe {statement}"
    if rival := _RIVAL.match(following):
        return f"{statement} {rival[0]}"
    return statement


def conclusion(after_box: str, wants_words: bool) -> str:
    """The statement of a final answer after a reply's last box. A remark about the answer, or another case, is none."""
    if len(after_box) < 4 or not any(cue in after_box for cue in ("nswer", "####", "NSWER", "\nA:", "答案")):
        return ""
    own_text = _NEXT_PROBLEM.split(after_box, maxsplit=1)[0]
    starts = [found.start() for found in _CONCLUSION.finditer(own_text) if not _is_aside(found)]
    stated = _OPENING_CLAUSE.sub("", _statement(own_text[starts[-1] :])) if starts else ""
    is_answer = MATH.search(stated) or (wants_words and _ONE_WORD_ANSWER.match(stated))
    return stated if is_answer else ""


def _is_aside(lead_in: re.Match[str]) -> bool:
    """Whether it opens a check of the answer, or tells what another question's would be."""
    words = lead_in.string[max(0, lead_in.start() - 2 * NEAR) : lead_in.end()].lower()
    return _ASIDE.search(words) is not None


def within_sentence(statement: str) -> str:
    """The answer in "she earns $18 a day". A statement that is no sentence is the answer itself."""
    opening = [word.lower() for word in statement.split(maxsplit=3)[:3]]
    is_sentence = len(opening) == 3 and all(word.isalpha() and len(word) > 1 for word in opening[:2])
    if is_sentence and len(statement) < LINE and known.DOUBTS.isdisjoint(opening) and MATH.search(statement):
        return closing_answer(statement, False)
    return without_sum(statement)


def _after_hashes(text: str) -> int:
    end = len(text) if "#" in text else 0
    for _ in range(_MAX_TRIES):
        if (end := text.rfind("####", 0, end)) < 0:
            break
        line, _, below = text[end + 4 : end + LINE].partition("\n")
        if not (_HEADING.fullmatch(line) and below.strip()):  # In Markdown, the same mark opens a heading.
            return end + 4
    return -1


def _after_lead_in(text: str) -> int:
    end = len(text)
    shouted = text.rfind("ANSWER", max(0, end - LINE))
    for _ in range(_MAX_TRIES):
        end = text.rfind("nswer", 0, end)
        for start in (shouted, end - 1) if shouted > end else (end - 1,):
            # "This answer is correct" only comments on an answer.
            if start >= 0 and (found := _LEAD_IN.match(text, start)) and not _COMMENT.match(text, found.end()):
                return found.end()
        if end < 0:
            break
    return -1


def first_sentence(text: str) -> str:
    end = SENTENCE_END.search(text)
    sentence = text[: end.start()] if end else text
    reason = _REASON.search(sentence, 1, LINE)
    return (sentence[: reason.start()] if reason and not ALTERNATIVE.search(sentence) else sentence).strip()
