"""Find the phrase that a reply in whole sentences puts forward as its answer."""

import re

from rlvr_verifiers.reading.doubts import DOUBT_WORD, REFUSAL
from rlvr_verifiers.reading.unmarked import after_lead_in, last_line

# A full stop after an initial or a title ends no sentence.
SENTENCE_END = re.compile(r"(?<!\b[A-Z])(?<!\b[A-Z][a-z])(?<!\bMrs)[.!](?=[*\"”]*+\s++[*\"“]*+[A-Z])")
_BOLD = re.compile(r"\*\*(?=\S)([^*\n]{1,300})\*\*(?!:)")
_LINK = re.compile(
    r"(?:\b(?:is|are|was|were|be)(?: by| called| named| known as| \w+(?:ed|en|t) (?:by|in|on|at))?|'s)\b:? "
)
_REASON = re.compile(r",? (?:because|since) |, (?:which|who|as) ")
_IS_THE_ANSWER = re.compile(r"\AA: | is (?:the|my) (?:correct |final |right )?answer\.?\Z")
_LISTED = re.compile(r"\s*(?:[-*•]|[0-9]{1,3}[.)]|\(?[A-Za-z][.)]) ")
_SIGN_OFF = re.compile(r"\W*(?:(?:i )?hope (?:this|that)|let me know|feel free|would you like|confidence:)", re.I)
_TURN = re.compile(r"\b(?:but|however|actually|instead|in fact|think|first|so|thus|therefore)\b", re.IGNORECASE)
_WORD = re.compile(r"\w++")
_SMALL_WORDS = frozenset({"the", "a", "an", "is", "was", "are", "were", "it", "of", "in", "one", "who", "that"})
_ENDING = 4000


def closing_phrases(text: str, question: str) -> list[str]:
    """The closing statement, in ever shorter forms. Each lies within the one before, so they are one guess."""
    stated = after_lead_in(text)
    if not stated and (phrase := _opening_phrase(text, question)):
        return [phrase]
    lines = [line for line in (stated or text[-_ENDING:]).splitlines() if last_line(line) and not _SIGN_OFF.match(line)]
    if not lines or _is_a_list(lines[:2] if stated else lines[-2:]):
        return ["\n".join(lines[-2:]) or (stated or text).strip()]
    line = (lines[0] if stated else lines[-1]).strip()
    sentences = [each.strip() for each in SENTENCE_END.split(line) if not _SIGN_OFF.match(each)]
    sentence = "".join(sentences[:1] if stated else sentences[-1:])
    if (DOUBT_WORD.search(sentence) and not _REASON.search(sentence)) or REFUSAL.search(sentence.lower()):
        return [line, sentence]
    claim = _IS_THE_ANSWER.sub("", _REASON.split(sentence)[0])
    return [line, sentence, _put_forward(claim, question)]


def _opening_phrase(text: str, question: str) -> str:
    """Of "Emma was written by **Jane Austen**. It appeared in 1815.", where the rest takes nothing back."""
    opening, *rest = SENTENCE_END.split(text[:_ENDING].strip(), 1)
    if not rest or len(text) > _ENDING or "\n" in opening or DOUBT_WORD.search(text) or _TURN.search(text):
        return ""
    asked = set(_WORD.findall(question))
    echoed = asked.intersection(_WORD.findall(opening.casefold())) - _SMALL_WORDS
    new = [each for each in _BOLD.findall(opening) if not asked.issuperset(_WORD.findall(each.casefold()))]
    return str(new[0]) if len(new) == 1 and len(echoed) >= 2 else ""


def _is_a_list(lines: list[str]) -> bool:
    """Two bullets, or two bare lines, are guesses or a copy of the options."""
    if len(lines) < 2:
        return False
    are_bare = all(len(line.split()) <= 4 and not line.rstrip("* ").endswith((".", ":", "!", "?")) for line in lines)
    return all(map(_LISTED.match, lines)) or (are_bare and not any(line[0] == "#" or ":" in line for line in lines))


def _put_forward(sentence: str, question: str) -> str:
    """The one phrase in bold, or the words that stand where the question left a gap."""
    asked = set(_WORD.findall(question)) | _SMALL_WORDS
    bold = [phrase for phrase in _BOLD.findall(sentence) if not phrase.endswith(":")]
    new = bold if len(bold) == 1 else [each for each in bold if not asked.issuperset(_WORD.findall(each.casefold()))]
    if len(new) == 1:
        return str(new[0])
    words = list(_WORD.finditer(sentence))
    echo = 0
    while echo < len(words) and words[-1 - echo][0].casefold() in asked:
        echo += 1
    # In "Jane Austen wrote Emma", all but the subject repeats the question.
    if question and 2 <= echo < len(words) and words[-echo][0].islower():
        return sentence[: words[-echo].start()].strip()
    return _LINK.split(sentence)[-1]
