"""Tell an answer from a refusal, a hedge, a question or an unfinished thought."""

import re

from rlvr_verifiers.math.finding.doubts import LINE, MARKUP, NEAR
from rlvr_verifiers.reading.doubts import context_of, is_refused

_NOT = r"(?:\bcannot|\bnot|n['’]t|\bunable|\bimpossible|\bfailed|\brefuse|\bdecline|\bno way)"
_WRITER = r"(?:\b(?:i|we)\b[^,]{0,20}?|\A\W*(?:(?:sorry|so|but|still),? )?(?:one )?(?:ca|could|do|did|wo)? ?)"
"""What someone in the problem could not solve is no refusal."""
_REFUSAL = re.compile(
    rf"(?:{_WRITER}{_NOT}(?: able| going)?(?: to)?"
    rf"|{_NOT} (?:be|possible to)|\b(?:impossible|no way|unable) to)(?: \w+ly)? "
    r"(?:solv|answer|determin|help|assist|comput|calculat|finish|figure|work (?:\w+ )?out|attempt|confirm)"
    rf"|(?:\bi\b[^,]{{0,20}}?|\A\W*){_NOT}(?: to| be| of)?(?: \w+ly)? "
    r"(?:find|tell|know|sure|certain|do\b|understand|provide|get\b|say)"
    r"|\b(?:sorry,? but|no idea|no clue|i doubt|unsure|g[ia]v(?:e|ing) up(?! \W?[0-9])|stuck (?:at|on)|beyond me"
    r"|too (?:hard|difficult|complex)|(?:not enough|insufficient|need more) (?:information|data|context)"
    r"|i(?:['’]ll| will)? (?:skip|pass on))\b"
)
_REFERENCE = re.compile(
    r"(?:(?<!\bis )\b(?:problem|question|exercise)(?: no\.?| number)? #?|\A\W*step )[0-9]+\b(?!.*[0-9=])"
)
_HEDGE = re.compile(
    r"\b(?:maybe|perhaps|possibly|probably|presumably|i guess|i wonder|(?:my|wild|random|rough) (?:\w+ )?guess"
    rf"|i['’]?(?:d|ll|m| would| will| am) guess(?:ing)?)\b|\b(?:might|may|(?:it|answer|that) could)(?: well)? be\b"
    rf"(?: about| around)?{MARKUP}*+[-0-9\\]"
)
_OPENING = r"\W*+(?:(?:okay|ok|so|now|next|first|then|wait|hmm+|but|and|or|well|alright|right)\b\W*+)*+"
_ASKING = re.compile(
    rf"{_OPENING}(?:(?:is|was|could|would|should|can|might|does) (?:it|that|the answer)(?! help| make sense| clear)"
    r"|what (?:is(?!.* is )|about|if)"
    r"|how (?:many|much|about))\b(?!.*:)"
)
_I_SHALL = (
    r"(?:let me(?! know)|let['’]s|let us|(?:i|we)(?: still| now| first)? "
    r"(?:need to|have to|should|must|will|could)|i['’]ll)"
)
_TRYING = re.compile(
    rf"{_OPENING}(?:{_I_SHALL}(?: now| first| just)? (?:try|test|see|think|assume|suppose|start|begin|consider"
    r"|(?:double[- ]|re-?)?check|verify|re(?:consider|do|think|read|calculate|compute|visit))\b"
    r"|(?:suppose|assume|try|trying|checking|testing)\b(?!.*(?:[,:]|\bthen\b|\bgives\b))"
    r"|let \$?[a-z] ?(?:=|be\b)[^,=]*\Z)"
)
_NO_RESULT = r"(?!.*(?:[=:]|\b(?:get|obtain|is|gives)\b))"
_PLANNING = re.compile(
    rf"{_OPENING}(?:{_I_SHALL}(?: now| first| just)? )?"
    r"(?:find|compute|calculate|evaluate|determine|solve|work out|figure out|look at|continue)\b"
    rf"{_NO_RESULT}|\W*+(?=first|next|now|then|let){_OPENING}{_I_SHALL} (?:add|subtract|multiply|divide)\b{_NO_RESULT}"
)
_DANGLING = re.compile(
    r"(?:\b(?:and|but|so|then|the|of|to|is|which|because|since|we|let me|let['’]s|wait|hmm+|if|by|plus|minus|next)"
    r"|(?<!\\),|[=+(]|(?<![0-9])(?:\.\.\.|…))\Z"
)
_MORE_TO_DO = re.compile(r"\b(?:i|we) still (?:need|have) to [a-z]+ [a-z]")
_SELF_DOUBT = re.compile(r"\b(?:(?:is|was) (?:that|this|it) (?:really )?(?:right|correct)|or is it|or not)\W*\Z")
_TENTATIVE = re.compile(
    r"\b(?:(?:maybe|perhaps|possibly)(?: it(?:['’]s| is)| the (?:final )?answer(?: is)?)?"
    r"|(?:if|whether|suppose|assume|(?:cannot|not|n['’]t) (?:confirm|say|be sure|sure)(?: that)?|doubt(?: that)?) "
    r"the (?:final )?answer"
    rf"(?: is)?|is it|is the answer|could it be)(?:{MARKUP}|[a-z] ?=)*+\Z"
)
_TENTATIVE_CUE = re.compile("maybe|p(?:erhaps|ossibly)|i(?:f|s it|s the)|whether|suppose|assume|not|n['’]t|doubt|could")
_QUESTION_MARK = re.compile(rf"{MARKUP}*+\?")
_RECONSIDERING = re.compile(
    r"\b(?:wait(?! (?:for|is|time|until)\b)|hmm+|actually|but let|hold on|let me (?:re|think|try))"
)
_LAST_SENTENCE = re.compile(r"[.!?\n]\s")


def takes_back(sentence: str, has_full_stop: bool) -> bool:
    """Whether one of a reply's last sentences leaves the result open."""
    lower = sentence.lower().strip()
    return any(
        pattern.search(lower) for pattern in (_REFUSAL, _REFERENCE, _HEDGE, _MORE_TO_DO, _SELF_DOUBT)
    ) or _is_unfinished(lower, has_full_stop)


def is_tentative(text: str, start: int, end: int) -> bool:
    """Whether the marked or announced answer in this span is only tried out, as in "maybe 14, but let me"."""
    before = text[max(0, start - NEAR // 2) : start].lower()
    if _TENTATIVE_CUE.search(before) and _TENTATIVE.search(before):
        return True
    if _QUESTION_MARK.match(text, end, end + NEAR):
        return True
    if not 5 < len(text) - end < LINE or not _RECONSIDERING.search(after := text[end:].lower().strip()):
        return False
    last = _LAST_SENTENCE.split(after)[-1]
    return _is_unfinished(last) or _REFUSAL.search(last) is not None


def refuses_beside(text: str, start: int, end: int) -> bool:
    """Whether a mark is in a refusal, or the reply ends on one."""
    near = text[max(0, start - NEAR) : start] + text[max(end, len(text) - NEAR) :]
    is_hinted = "I " in near or "I'" in near or "not" in near or "idea" in near
    return is_hinted and is_refused(context_of(text, start, end), is_marked=True)


def _is_unfinished(lower: str, has_full_stop: bool = False) -> bool:
    is_cut_off = not has_full_stop and _DANGLING.search(lower, max(0, len(lower) - 10)) is not None
    return is_cut_off or any(pattern.match(lower) for pattern in (_ASKING, _TRYING, _PLANNING))
