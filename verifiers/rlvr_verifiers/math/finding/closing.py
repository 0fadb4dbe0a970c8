"""Find an answer that nothing announces: the formula that a reply ends on."""

import re
from collections.abc import Iterator

from rlvr_verifiers.limits import MAX_ANSWER_CHARACTERS
from rlvr_verifiers.math import vocabulary as known
from rlvr_verifiers.math.finding.commitment import takes_back
from rlvr_verifiers.math.finding.doubts import ALTERNATIVE, SECOND_THOUGHT, as_said

_ENDING = 1500
SENTENCE_END = re.compile(r"(?<![.0-9 ][ap]\.m)(?<!\.\.)(?<!\b[A-J])\.(?=[*$]*(?:\s|\Z))|\?|(?<=[a-z]{2})!|\n")
DISPLAY = re.compile(r"\$\$(.{1,4000}?)\$\$|\\\[(.{1,4000}?)\\\]", re.DOTALL)
MATH = re.compile(r"[0-9]|\\[a-zA-Z(]|\$[^$]+\$|[π√∞½¼¾]|\w ?[=^] ?\w|\b[a-z] ?[-+*/] ?[a-z]\b")
_BOLD = re.compile(r"\*\*(?=\S)([^*\n]{1,300})\*\*(?!:)")
_PROSE = re.compile(
    r"(?<![\\\w{^_])(?:[A-Za-zÀ-ÖØ-öø-ɏ\u0400-\u04ff\u4e00-\u9fff]{2,}"
    r"(?:['’][a-z]+)?|[aI](?= [a-z]{3}))(?![\w(^_])"
)
_FORMULA = re.compile(r"\$(?=\S)[^$]{1,1000}(?<=\S)\$(?![0-9])|\\\(.{1,1000}?\\\)|\\(?:text|mathrm)\{[^{}]*\}")
_COPULA = re.compile(r"\b(?:is|are|be)\b:?")
_VERDICT = re.compile(r"[\s*]*(Yes|No)\b\**,")
_CHOSEN = re.compile(r"\b(?:[Oo]ption|[Cc]hoice|choose|select) (\(?[A-J]\)?)(?: is (?:the )?(?:correct|right)\b|\.?\Z)")
_OPTION_LINE = re.compile(r"^\W{0,3}[A-J][.)] .*\n\W{0,3}[A-J][.)] .*\Z", re.MULTILINE)
_UNDECIDED = re.compile(r"[0-9$],? or (?:it|maybe|perhaps|possibly|else)\b")
_SCALE = re.compile(rf" (?:{'|'.join(known.SCALES)})\b")
_IN_FORMULAS = {"or", "and", "pi", "sqrt", *known.FUNCTIONS, *known.SCALES, *known.ARITHMETIC} - {"floor", "min", "max"}
_LABELLED = r"[A-Za-z][a-z]{2,20}(?: [a-z0-9]{1,20})? ?[:=] [^:=]{1,80}?"
_LABELLED_VALUES = re.compile(rf"\s*(?>{_LABELLED}(?:[,;]| and) (?=[A-Za-z]{{3}}))++{_LABELLED}")
_NOT_ALPHANUMERIC = re.compile(r"\W+")
_CALCULATOR_NOTE = re.compile(r"<<[^<>]{1,200}>>")
_SUM_SHOWN = re.compile(
    r"(?:[-+*/×÷^0-9.,$%(){}\s]|\\(?:times|cdot|div|d?frac|left|right|[$%(])|(?<=[0-9]) ?x ?(?=[0-9$]))*+="
)


def closing_answer(text: str, wants_words: bool, question: str = "") -> str:
    """Bold text or a formula, in the last sentence that has one. Only a sign-off may follow that sentence."""
    tail = text[-MAX_ANSWER_CHARACTERS - _ENDING :].rstrip()
    ending = tail[-_ENDING:]
    if len(tail) > _ENDING:
        if "\n" not in ending and not _PROSE.search(ending):  # One long formula, which must not be cut.
            return _COPULA.split(tail.rpartition("\n")[2])[-1]
        ending = ending.partition(" ")[2]  # The cut may have split a number.
    ending = _CALCULATOR_NOTE.sub("", ending)
    ending = DISPLAY.sub(lambda block: f"\\({' '.join((block[1] or block[2]).split()).rstrip('.')}\\)", ending)
    if _OPTION_LINE.search(ending):
        return ""  # The reply ends on a list of the options.
    sentences = [sentence for sentence in SENTENCE_END.split(ending) if sentence.strip(" *$\r")]
    for sentence in sentences[:-4:-1]:
        has_value = wants_words or MATH.search(sentence)
        if takes_back(sentence, not ending.endswith(sentence)) and not (wants_words and _VERDICT.match(sentence)):
            return ""
        if has_value and (f"{sentence}?" in ending or _is_quoted(sentence, question)):
            return ""
        bold = [found for found in _BOLD.finditer(sentence) if wants_words or MATH.search(found[1])]
        if len(bold) == 1 and not bold[0][1].endswith(":") and not ALTERNATIVE.search(sentence):
            inner = bold[0][1] if wants_words else _last_formula(bold[0][1])
            scale = _SCALE.match(sentence, bold[0].end())
            return as_said(sentence, bold[0].start(), bold[0].end(), inner + (scale[0] if scale else ""))
        if wants_words:
            return _closing_words(sentence)
        if MATH.search(sentence):
            return _last_formula(sentence)
        if SECOND_THOUGHT.search(sentence) or re.search(r"\bnot\b|n['’]t\b|\bcannot\b", sentence):
            return ""
    return sentences[0].strip() if len(sentences) == 1 and len(sentences[0].split()) < 4 else ""


def _is_quoted(sentence: str, question: str) -> bool:
    """Whether a whole sentence is taken from the question."""
    if not question or len(_PROSE.findall(sentence)) < 2:
        return False
    return _NOT_ALPHANUMERIC.sub("", sentence).lower() in _NOT_ALPHANUMERIC.sub("", question).lower()


def _closing_words(sentence: str) -> str:
    if found := _VERDICT.match(sentence) or _CHOSEN.search(sentence):
        start, end = found.span(1)
    else:
        start, end = max((found.end() for found in _COPULA.finditer(sentence)), default=0), len(sentence)
    if ALTERNATIVE.search(sentence[:start] + sentence[end:]):
        return sentence.strip()
    return as_said(sentence, start, end, sentence[start:end].strip())


def _last_formula(sentence: str) -> str:
    if _LABELLED_VALUES.fullmatch(sentence) or _UNDECIDED.search(sentence):
        return sentence
    return next(values_in(sentence), "")


def values_in(sentence: str) -> Iterator[str]:
    """Each stretch between words that holds math, with the unit that follows it. The last comes first."""
    hidden = _FORMULA.sub(lambda formula: "0" * len(formula[0]), sentence)
    words = [word for word in _PROSE.finditer(hidden) if not _joins_formula(word)]
    starts, ends = [0, *(word.end() for word in words)], [*(word.start() for word in words), len(sentence)]
    for index in reversed(range(len(starts))):
        start, end = starts[index], ends[index]
        if not MATH.search(hidden, start, end):
            continue
        for word in words[index:]:
            if hidden[end : word.start()].strip() or not (known.measure(word[0]) or word[0] in ("percent", "degrees")):
                break
            if word[0] in ("in", "per"):
                break
            end = word.end()
        formula = re.sub(r"\A(?:[\s,:;]|and\b)+|(?:[\s(]|(?<!\\)[,:;]|\band){1,9}\Z", "", sentence[start:end])
        yield as_said(sentence, start, end, without_sum(formula))


def _joins_formula(word: re.Match[str]) -> bool:
    text, start, end = word.string, word.start(), word.end()
    if word[0].lower() in known.SHORT_WORDS:
        return word[0] == "or"
    in_formula = (
        len(word[0]) < 4 and re.search(r"[-+=*/] ?\Z", text[max(0, start - 2) : start]) and text[start - 2] == " "
    )
    return word[0] in _IN_FORMULAS or bool(in_formula) or (len(word[0]) == 2 and text[end : end + 2] in (" +", " -"))


def without_sum(formula: str) -> str:
    """Of 9 * 2 = 18 in running text, the result."""
    start, end = 0, len(formula.rstrip())
    while (shown := _SUM_SHOWN.match(formula, start)) and shown.end() < end:
        start = shown.end()
    return formula[start:].strip()
