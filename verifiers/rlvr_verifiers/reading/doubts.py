"""English words around an answer that deny it, refuse to give it, or show that the reply is not done.

Each test sees a bounded stretch of the reply, in lower case and without markup.
"""

import re
from typing import NamedTuple

NEAR = 300
"""How many characters are read on each side of an answer."""
_DECORATION = re.compile(r"\\(?:text[a-z]{0,2}|mathrm|mathbf|q?quad|displaystyle|[()\[\],; ])|</?answer>|[$*`\"“”{}]")
DOUBT_WORD = re.compile(
    r"\b(?:not|cannot|never|neither|nor|or|either|maybe|perhaps|might|wrong|incorrect|wait|hmm|unlikely)\b"
    r"|n['’]t\b|\\neq?\b|[≠?]",
    re.IGNORECASE,
)
"""For the parts of an answer that a checker would otherwise skip, such as a label or a heading."""
_SPACES = re.compile(r"[ \t\r]++")
_SENTENCE_END = re.compile(r"(?<=[.?!。])(?:\s++|\Z)|\n++")


class Context(NamedTuple):
    before: str
    after: str
    ending: str
    """The last sentence of the reply, if that comes after the answer."""

    @property
    def lead(self) -> str:
        """The answer's sentence up to the answer. If the answer opens its line, the unfinished line above."""
        before = self.before.rstrip(" \n([|-")
        return _SENTENCE_END.split(before)[-1]


def context_of(text: str, start: int, end: int) -> Context:
    ending = sentences(plain_words(text[max(end, len(text) - NEAR) :]))
    return Context(
        plain_words(text[max(0, start - NEAR) : start]), plain_words(text[end : end + NEAR]), "".join(ending[-1:])
    )


def plain_words(text: str) -> str:
    return _SPACES.sub(" ", _DECORATION.sub(" ", text.lower().replace("’", "'"))) if text else ""


def sentences(text: str) -> list[str]:
    return [sentence.strip() for sentence in _SENTENCE_END.split(text) if sentence.strip()]


_NOT = r"(?:\bnot|n't|\bcannot|\bnever|\bno longer)"
_LABEL = r"(?: ?[a-z](?:_\w)? ?=)?"
_DENIED = re.compile(
    rf"(?:(?<!\bor ){_NOT}|\b(?<!no )(?:rather|other|more|less|greater|fewer) than|\binstead of"
    r"|\banything (?:but|except)|\bneither|\bnor"
    r"|\b(?:rules?|ruled|ruling) out|\breject|\beliminate|\\neq?|≠|(?<![0-9)])!=|不是|不选)"
    r"(?: (?:be|equal|to|simply|just|really|exactly|actually|possibly|the|an?|at|option|choice|choose|pick|select"
    rf"|answer|say|get|step|position|items?|cells?|box|route|path|move|play|guess))*{_LABEL}[ (\[]*\Z"
)
_DENYING_LEAD = re.compile(
    rf"\b(?:answer|solution|result|it|this|that)(?: is| was|'s| can| could| would)?(?: \w+ly)? ?{_NOT}"
    r"(?: be)?(?: this| the following)? ?:?\Z"
    rf"|(?:{_NOT} (?:think|believe|claim|say)|\bi doubt|\b(?:wrong|false|incorrect|untrue|not true|not the case)"
    r" (?:that|to say)|\bno way (?:that )?(?:it|the answer))\b(?:(?!\b(?:but|so|because)\b)[^,;:]){0,40}:?\Z"
    r"|\b(?:wrong|incorrect|invalid|mistaken|rejected) (?:answer|solution|guess|attempt)(?: is| was| would be)? ?:?\Z"
    rf"|{_NOT} (?:the|an?|my) (?:\w+ )?(?:answer|solution) ?:\Z|\A ?not ?:?\Z"
)
_FAULTY = (
    r"(?:(?: is| was|'s| are| would be| seems| looks)(?: \w+ly)? (?:an? |the )?(?:wrong|incorrect|invalid|mistake)"
    rf"|(?: is| was|'s| are| can| does)? ?{_NOT} (?:be |seem |look )?(?:correct|right|valid|work)| fails)\b"
)
_CALLED_FAULTY = re.compile(rf"(?:\b(?:this|that|following)(?: \w+)?{_FAULTY}|\A(?:wrong|incorrect)) ?:\Z")
_REFERRING = r"(?:(?:wait|no|but|however|actually|hmm+|oops|oh|sorry)\W+)*(?:which|this|that|it)(?: answer)?"
_ABOUT_IT = rf"[ )\]]*(?: (?!but|and|while|so)[a-z]+(?! are))??(?:\W*{_REFERRING})?\s*?"
_FOUND_FAULTY = re.compile(rf"{_ABOUT_IT}{_FAULTY}|\W*\((?:wrong|incorrect)\)")
_DISOWNED = re.compile(
    rf"{_ABOUT_IT}(?: is| was|'s| are| can| would)? ?{_NOT} (?:be )?"
    r"(?:it\b|(?:the|an?|my) (?:\w+ )?(?:answer|solution))"
    r"|\W*(?:(?:no|wait|oops)\W+)*(?:scratch that|never mind|ignore that|just kidding|i take that back)"
    r"|\W*(?:\? ?no\b|(?:wait\W+no|no\W+wait)\b(?!\W*yes))"
)
_TAKEN_BACK = re.compile(
    rf"(?=wait|no\b|actually|hmm|oops){_REFERRING}{_FAULTY}|\W*i (?:made a mistake|was wrong)\W*\Z"
)


def is_denied(context: Context, names_a_fault: bool) -> bool:
    """Where the task is to find a fault, "step 4 is wrong" gives the answer, and does not deny it."""
    lead = context.lead
    if _DENIED.search(context.before[-60:]) or _DENYING_LEAD.search(lead[-100:]) or _DISOWNED.match(context.after):
        return True
    return not names_a_fault and bool(
        _CALLED_FAULTY.search(lead[-60:]) or _FOUND_FAULTY.match(context.after) or _TAKEN_BACK.match(context.ending)
    )


_UNABLE = r"\bi(?: can ?not| can't| could not| couldn't| won't| will not| refuse to|(?: am|'m) (?:unable|not able) to)"
_REFUSAL = (
    rf"(?:{_UNABLE}(?: \w+ly)? (?:solve|answer|determine|help|assist|comply|tell|say|provide|compute|calculate|decide"
    r"|work out|figure out|fulfill?|(?:do|find|give)(?= (?:this|that|it|(?:the|an) answer)\b))"
    r"|\bi (?:do not|don't) know|\bno idea|\bi give up|\b(?:not enough|insufficient) information"
    r"|\b(?:cannot|can't) be (?:determined|solved|answered)|\bimpossible to (?:determine|tell|say|know))\b"
)
REFUSAL = re.compile(_REFUSAL)
_FLAT_REFUSAL = re.compile(
    rf"{_REFUSAL}(?: with| you with| to (?:answer|solve))?"
    r"(?: it| (?:this|that|the|an|your)(?: answer| problem| question| puzzle| task| request| one)?)?\W*\Z"
)
_DECLINES = re.compile(
    r"\W*(?:(?:(?:i am |i'm )?(?:\w+ )?sorry|i apologi[sz]e|i'm afraid|unfortunately|no|but|as an? [\w ]{2,30}?)"
    r"\W+){0,4}"
    rf"(?:{_UNABLE} (?:help|assist|comply|fulfill?|answer|provide|write|create|generate|complete|follow|do)\b"
    r"(?! (?:but|myself|\w+ing)\b)|i (?:do not|don't) know\W*\Z|i (?:must |have to )?(?:refuse|decline)\b)"
)
_HELPS_ANYWAY = re.compile(r"\bhere(?: is|'s| are)\b|\n\s*(?:[-*]|1\.) ")
_CLAUSE_BREAK = re.compile(r"[,;—]|\b(?:but|so|however|therefore|thus|hence)\b")


def is_refused(context: Context, is_marked: bool) -> bool:
    """A refusal in the answer's own clause, or one that ends the reply."""
    if REFUSAL.search(_CLAUSE_BREAK.split(context.lead)[-1]):
        return True
    return bool((_FLAT_REFUSAL if is_marked else REFUSAL).search(context.ending))


def is_only_a_refusal(text: str) -> bool:
    """For a reply that is judged whole: a short one that opens by declining the task."""
    if len(text) > NEAR:
        return False
    return bool(_DECLINES.match(plain_words(text))) and not _HELPS_ANYWAY.search(text.lower())


_PAUSE = r"(?:but|hmm+|wait|hold on|actually|however|now|okay|ok|so|first|next|then|and|no)"
_GOES_ON = re.compile(
    rf"\W*(?:{_PAUSE}\W+)*(?:let me|let's|let us|(?:i|we) (?:still )?(?:need to|should|must|have to)|i will|i'll)"
    r"(?: now| just| first| also| quickly)? (?:double.?check|check|verify|think|re(?!port|turn|ply|spond)\w+|try|see"
    r"|compute|calculate|look|consider|continue|start|make sure|test|work|confirm|find)\b[^:=]*:?\Z"
    rf"|\W*(?:{_PAUSE}\W+)*(?:but|hmm+|wait|hold on|actually|however)\W*\Z"
    r"|.*\b(?:but|because|then|and|or|if|the|unless|however|since|maybe|perhaps|wait)(?:[ ,]*|\.\.\.|…)\Z"
)
_TRIED = re.compile(
    r"(?:(?:\A(?:(?:what|but|so|now) )?if|\b(?:check|see|sure|wonder) if|\bwhether|\bunless)"
    r" (?:the answer|it) ?(?:is|was|were|'s)"
    r"|\b(?:suppose|supposing|assume|assuming)(?: that)?(?: (?:the answer|it|[a-z]) ?(?:is|was|were|'s|=))?"
    r"|\A(?:is it|could it be|is the answer)"
    r"|\b(?:try|trying|testing|let's start with|what about|how about|so far,?(?: (?:i|we) have)?|first guess is)"
    rf"(?: this| with)? ?:?{_LABEL})\Z"
)
_LEFT_OPEN = re.compile(r"[ )\]]*(?:[-+×/=,]|\\times|\\cdot|\.\.\.|…)\s*\Z")
_TASK = re.compile(
    r"(?:find|compute|calculate|give|determine|solve|evaluate|simplify|convert|express|round|list|sort|name|count"
    r"|answer with|reply with|make one"
    r"|what|which(?! (?:is|gives|equals|means)\b)|how|who) "
)
_RESULT = re.compile(r"\b(?:is|are|gives?|get|obtain|yields|equals|leaves)\Z|\Acount of\b")
_SIGN_OFF = re.compile(r"\b(?:you|your|helps?|sense|anything|questions?)\b")


def is_unfinished(context: Context) -> bool:
    """The answer is only tried or asked about, or the reply ends while it is still at work."""
    is_tried = _TRIED.search(context.lead.strip()[-60:]) or context.after.lstrip(" )]").startswith("?")
    return bool(is_tried or _GOES_ON.match(context.ending))


def is_left_open(context: Context) -> bool:
    """For an unmarked answer: an operator or a question follows it."""
    return bool(_LEFT_OPEN.match(context.after)) or any(each.endswith("?") for each in _later_sentences(context))


def is_part_of_a_task(context: Context) -> bool:
    """For an unmarked answer: its sentence or a later one sets a task, as in a copy of the question."""
    lead = context.lead.strip()
    states_a_result = "=" in lead or ":" in lead or _RESULT.search(lead)
    if _TASK.match(f"{lead} ") and not states_a_result:
        return True
    return any(map(_TASK.match, _later_sentences(context)[1:]))


def _later_sentences(context: Context) -> list[str]:
    """The rest of the answer's own sentence comes first. An offer of more help is left out."""
    own, *later = sentences(f"-{context.after}")
    return [own, *(sentence for sentence in later if not _SIGN_OFF.search(sentence))]
