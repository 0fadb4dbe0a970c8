"""Find where a reply states a choice in words, as in "Answer: B" or "option B is correct"."""

import re

from rlvr_verifiers.reading.rivals import SUPPOSED

_MARKUP = r"(?:[\s*$_\"'`]|\\[()\[\] ]|\\(?:text|math)[a-z]{0,2}\{)*+"
_LETTER = r"(?:\(?[A-Z]\)?(?![A-Za-z0-9_'’])|\([a-z]\)|[a-z](?=[.)]?[*$]*+\s*\Z|\) ))"
_NOUN = r"(?i:(?:option|choice|letter)s? )"
_OPENS_SENTENCE = r"(?!(?:A|I) (?!and\b|or\b|is\b|because\b|since\b|as\b)[a-z])"
_LEAD_IN = (
    r"(?i:\banswers?\b(?: to (?:the|this|your) \w+| choice| here)?"
    r"|\b(?:correct|right|best|final) (?:option|choice|one)s?)"
    r"[*\"]{0,3} ?(?:(?i:is|are|(?:would|must|should|will) be)\b"
    r"(?: therefore| thus| indeed| (?:most )?(?!unlikely|hardly|possibly)[a-z]{3,}ly)?[*]{0,2}:?|[:=\uff1a]|\n)"
    r"|(?i:\b(?:i|we)(?:['’](?:d|ll|m)| would| will| should| must| am)? (?:choose|select|pick|go with|going with)\b)"
    r"|(?:\b(?:So|Thus|Therefore|Hence),?|\b[Ii]t['’]s)(?= [*(]{0,3}[A-Z][*).]{0,4}\s*\Z)"
    r"|(?i:\b(?:matches|corresponds to|which is|that is) (?=[*(]*option))"
    r"|####|(?:答案|正确选项)(?:[是为][:\uff1a]?|[:\uff1a])?|[故应]选[:\uff1a]?"
)
_AFTER_LEAD_IN = re.compile(
    rf"(?:{_LEAD_IN})(?P<markup>{_MARKUP}){_NOUN}?{_MARKUP}{_OPENS_SENTENCE}(?P<letters>{_LETTER}|[A-Z]{{2,10}}\b)"
)
_CALLED_RIGHT = re.compile(
    rf"(?<![\w'’])(?P<letters>{_LETTER}(?:(?:,| and|, and) {_LETTER}){{0,9}})[*$}}]{{0,3}}(?: \([^()\n]{{1,80}}\))?"
    r" (?:is|are) (?:the )?(?:correct|right|best|answer)\b(?! (?:angle|only|if|when|in|about)\b)"
)
_OPENING = re.compile(rf"{_MARKUP}{_NOUN}?(?P<letters>\(?[A-Z](?=[*]*+(?:[.):\n]|\Z))\)?)")
_LINE_OF_OPTION = re.compile(r"^\W{0,4}(?:Option )?[A-Z][.):]", re.MULTILINE)
_STATEMENT_END = re.compile(r"\n|(?<=[^A-Z\s])[.!](?:\s|\Z)|。|,? \(?(?:because|since|as|which)\b|\"|,? and not\b")
_MORE_OPTIONS = re.compile(r"(?:\.?\n[-* (]{0,4}[B-Z][.):] .{0,300}){1,25}")
_NO_WORDS = re.compile(r"\W*+(?:[Tt]he )?")
_NEW_SENTENCE = re.compile(r"[)*$}]*\.[*]* (?=[A-Z(])")
_ENDING, _LONGEST_STATEMENT = 20_000, 300


def stated_choice(text: str, start: int = 0) -> tuple[int, int] | None:
    """The span of the last statement of a choice, from its letter to the end of its clause."""
    start = max(start, len(text) - _ENDING)
    announced = list(_AFTER_LEAD_IN.finditer(text, start))
    # An answer to a supposed question takes nothing back.
    while len(announced) > 1 and SUPPOSED.search(text[max(0, announced[-1].start() - 250) : announced[-1].start()]):
        announced.pop()
    praised = list(_CALLED_RIGHT.finditer(text, start))
    # A review of the options may follow the answer, and find a true statement among them.
    if announced:
        first, end = _clause(text, announced[-1])
        for earlier in announced[-2:-1]:
            is_adjacent = _NO_WORDS.fullmatch(text, earlier.end(), announced[-1].start())
            if is_adjacent and earlier["letters"].strip("()") != announced[-1]["letters"].strip("()"):
                first = earlier.start("letters")  # Two answers with nothing between them are two guesses.
        return first, end
    if len({found["letters"].strip("()") for found in praised}) > 1:
        return praised[0].start("letters"), praised[-1].end()
    return praised[-1].span("letters") if praised else None


def opening_choice(text: str) -> tuple[int, int] | None:
    """The span of a letter that opens the reply, before its explanation, unless the reply goes through the options."""
    found = _OPENING.match(text)
    if not found or _LINE_OF_OPTION.search(text, found.end()):
        return None
    return _clause(text, found)


def _clause(text: str, found: re.Match[str]) -> tuple[int, int]:
    start, end = found.span("letters")
    limit = min(len(text), end + _LONGEST_STATEMENT)
    stop = _STATEMENT_END.search(text, end, limit)
    clause_end = stop.start() if stop else limit
    if text[end:clause_end].strip(" .)*") and (listed := _MORE_OPTIONS.match(text, clause_end)):
        return start, listed.end()
    # In "B. The others fail", an explanation follows, but in "B. Paris", the option's text.
    if _NEW_SENTENCE.match(text, end) and len(text[end:clause_end].split()) > 12:
        return start, end
    return start, clause_end
