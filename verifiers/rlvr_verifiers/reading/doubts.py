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
_ONLY_MARKUP = re.compile(r"[\s*$.\\)\]]{0,20}+")
_ANNOUNCEMENT = re.compile(
    r"[.\n][\s#*]*+(?:(?:so|thus|therefore|hence),? )?(?:the )?(?:final )?answer(?: is)?[\s:*$\\(\[]*+\Z", re.IGNORECASE
)


class Context(NamedTuple):
    before: str
    lead: str
    """The answer's sentence up to the answer. If the answer opens its line, the unfinished line above."""
    after: str
    ending: str
    """The last sentence of the reply, if that comes after the answer."""


def context_of(text: str, start: int, end: int) -> Context:
    ending = sentences(plain_words(text[max(end, len(text) - NEAR) :]))
    before = plain_words(text[max(0, start - NEAR) : start])
    lead = _SENTENCE_END.split(before.rstrip(" \n([|-").rpartition("\n")[2])[-1]
    return Context(before, lead, plain_words(text[end : end + NEAR]), "".join(ending[-1:]))


def is_announced_last(text: str, start: int, end: int) -> bool:
    """The usual ending, "So the answer is 8.", which leaves no room for a doubt."""
    return bool(_ONLY_MARKUP.fullmatch(text, end) and _ANNOUNCEMENT.search(text, max(0, start - 60), start))


def plain_words(text: str) -> str:
    return _SPACES.sub(" ", _DECORATION.sub(" ", text.lower().replace("’", "'"))) if text else ""


def sentences(text: str) -> list[str]:
    return [sentence.strip() for sentence in _SENTENCE_END.split(text) if sentence.strip()]


_NOT = r"(?:\bnot|n't|\bcannot|\bnever|\bno longer)"
_IS_NOT = rf"(?: is| was|'s| are| can?| could| would| wo| does)?(?: \w+ly)? ?{_NOT}"
_LABEL = r"(?: ?[a-z](?:_\w)? ?=)?"
_DENIED = re.compile(
    rf"(?:(?<!\bor )(?<!\bwhy ){_NOT}|\b(?:rather than|instead of|neither|nor|(?:rules?|ruled|ruling) out|reject"
    r"|eliminate)|\\neq?|≠|(?<![0-9)])!=|不是|不选"
    rf"|(?P<twice>(?:{_NOT}|\bno(?:ne|thing)?)(?: (?!but|and)\w+){{0,2}}? )?"
    r"\b(?:(?:other|more|less|greater|fewer) than|anything (?:but|except)))"
    r"(?: (?:be|equal|to|simply|just|really|exactly|actually|possibly|the|an?|at|option|choice|choose|pick|select"
    rf"|answer|say|get|step|position|items?|cells?|box|route|path|move|play|guess))*{_LABEL}[ (\[]*\Z"
)
_DENYING_LEAD = re.compile(
    rf"\b(?:answer|solution|result|it|this|that){_IS_NOT}(?: be)?(?: this| the following)? ?:?\Z"
    rf"|(?:{_NOT} (?:think|believe|claim|say)|\bi doubt|\b(?:wrong|false|incorrect|untrue|not true|not the case)"
    r" (?:that|to say)|\bno way (?:that )?(?:it|the answer))\b(?:(?!\b(?:and|but|so|because)\b)[^,;:]){0,40}:?\Z"
    r"|\b(?:wrong|incorrect|invalid|mistaken|rejected) (?:answer|solution|guess|attempt)(?: is| was| would be)? ?:?\Z"
    rf"|{_NOT} (?:the|an?|my) (?:\w+ )?(?:answer|solution) ?:\Z|\A ?not ?:?\Z"
)
_FAULTY = (
    r"(?:(?: is| was|'s| are| would be| seems| looks)(?: \w+ly)? (?:an? |the )?(?:wrong|incorrect|invalid|mistake)"
    rf"|{_IS_NOT} (?:be |seem |look )?(?:correct|right|valid|work)| fails)\b"
    r"(?! (?:(?:for|with) (?:any )?(?:other|fewer|less|more|larger|smaller)|without|if|when|unless|otherwise)\b)"
)
_CALLED_FAULTY = re.compile(
    rf"(?:(?:\b(?:this|following)|(?:\A\W*|, |but )that)(?: \w+)?{_FAULTY}|\A(?:wrong|incorrect)) ?:\Z"
)
_REFERRING = r"(?:(?:wait|no|but|however|actually|hmm+|oops|oh|sorry)\W+)*(?:which|this|that|it)(?: answer)?"
_ABOUT_IT = rf"[ )\]]*(?: (?!but|and|while|so)[a-z]+(?! are))??(?:\W*{_REFERRING})?\s*?"
_FOUND_FAULTY = re.compile(rf"{_ABOUT_IT}{_FAULTY}|\W*\((?:wrong|incorrect)\)")
_DISOWNED = re.compile(
    rf"{_ABOUT_IT}{_IS_NOT} (?:be )?"
    r"(?:it\b|(?:the|an?|my) (?:(?!only|unique|sole|\w+est )\w+ )?(?:answer|solution))"
    r"|\W*(?:(?:no|wait|oops)\W+)*(?:scratch that|never mind|ignore that|just kidding|i take that back)(?! the)"
    r"|\W*(?:\? ?no\b|(?:wait\W+no|no\W+wait)\b(?!\W*yes))"
)
_TAKEN_BACK = re.compile(
    rf"(?=wait|no\b|actually|hmm|oops){_REFERRING}{_FAULTY}|\W*i (?:made a mistake|was wrong)\W*\Z"
)


def is_denied(context: Context, names_a_fault: bool) -> bool:
    """Where the task is to find a fault, "step 4 is wrong" gives the answer, and does not deny it."""
    lead, denial = context.lead, _DENIED.search(context.before[-60:])
    if (denial and not denial["twice"]) or _DENYING_LEAD.search(lead[-100:]) or _DISOWNED.match(context.after):
        return True
    return not names_a_fault and bool(
        _CALLED_FAULTY.search(lead[-60:]) or _FOUND_FAULTY.match(context.after) or _TAKEN_BACK.match(context.ending)
    )


_UNABLE = r"\bi(?: can ?not| can't| could not| couldn't| won't| will not| refuse to|(?: am|'m) (?:unable|not able) to)"
_OWN_REFUSAL = (
    rf"(?:{_UNABLE}(?: \w+ly)? (?:solve|answer|determine|help|assist|comply|tell|say|provide|compute|calculate|decide"
    r"|work out|figure out|fulfill?|(?:do|find|give)(?= (?:this|that|it|(?:the|an) answer)\b))"
    r"|\bi (?:do not|don't) know|\bno idea|\bi give up)\b"
)
_UNDETERMINED = (
    r"(?:(?:not enough|insufficient) information"
    r"|(?<! that )(?<!which )(?:cannot|can't) be (?:determined|solved|answered)"
    r"|impossible to (?:determine|tell|say|know))\b"
)
OWN_REFUSAL = re.compile(_OWN_REFUSAL)
REFUSAL = re.compile(rf"{_OWN_REFUSAL}|\b{_UNDETERMINED}")
# Beside a mark, "the other cells cannot be determined" is a remark.
_WHOLE_REFUSAL = re.compile(
    rf"{_OWN_REFUSAL}|\A\W*(?:(?:sorry|unfortunately|but|so)\W+)*"
    rf"(?:(?:it|this|there|(?:the|this) (?:answer|problem|question|puzzle))(?: is|'s| has)? )?{_UNDETERMINED}"
)
_NOTHING_MORE = re.compile(
    r"(?: with| you with| to (?:answer|solve))?"
    r"(?: it| (?:this|that|the|an|your)(?: answer| problem| question| puzzle| task| request| one)?)?\W*\Z"
)
_DECLINES = re.compile(
    r"\W*(?:(?:(?:i am |i'm )?(?:\w+ )?sorry|i apologi[sz]e|i'm afraid|unfortunately|no|but|as an? [\w ]{2,30}?)"
    r"\W+){0,4}"
    rf"(?:{_UNABLE} (?:help|assist|comply|fulfill?|answer|provide|write|create|generate|complete|follow|do)\b"
    r"(?! (?:but|myself|\w+ing|(?:th\w+|it) without)\b)(?!(?<=follow) (?!th[aieo]\w|you|the instruction))"
    r"|i (?:do not|don't) know\W*\Z"
    r"|i (?:must |have to )?(?:refuse|decline)"
    r"(?= (?:this|that|your|the (?:request|task)|to respond)\b| to \w+\W*\Z|\W*\Z|[.,]))"
)
_HELPS_ANYWAY = re.compile(r"\bhere(?: is|'s| are)\b|\n\s*(?:[-*]|1\.) ")
_CLAUSE_BREAK = re.compile(r"[,;—]|\b(?:but|so|however|therefore|thus|hence)\b")


def is_refused(context: Context, is_marked: bool, may_be_unknown: bool = False) -> bool:
    """A refusal in the answer's own clause, or one that ends the reply."""
    refusal = OWN_REFUSAL if may_be_unknown else _WHOLE_REFUSAL if is_marked else REFUSAL
    if refusal.search(_CLAUSE_BREAK.split(context.lead)[-1]):
        return True
    endings = refusal.finditer(context.ending)
    return any(not is_marked or _NOTHING_MORE.match(context.ending, found.end()) for found in endings)


def is_only_a_refusal(text: str) -> bool:
    """For a reply that is judged whole: a short one that opens by declining the task."""
    if len(text) > NEAR:
        return False
    return bool(_DECLINES.match(plain_words(text))) and not _HELPS_ANYWAY.search(text.lower())


_PAUSE = r"(?:but|hmm+|wait|hold on|actually|however|now|okay|ok|so|first|next|then|and|no)"
_JOINING = r"(?:because|then|and|if|the|since)(?:[ ,]*|\.\.\.|…)"
_GOES_ON = re.compile(
    rf"\W*(?:{_PAUSE}\W+)*(?:let me|let's|let us|(?:i|we) (?:still )?(?:need to|should|must|have to)|i will|i'll)"
    r"(?: now| just| first| also| quickly)? (?:double.?|re-?)?(?:check|verify|think|try|see|do|read|examine"
    r"|evaluate|view|vise|visit|compute|calculate|count|look|consider|continue|start|make sure|test|work|confirm|find)"
    r"\b(?!.*(?:\byour?\b|[,—] ?(?:and )?(?:which|it|this|that|yes)\b))[^:=!✓✅]*:?\Z"
    rf"|\W*(?:{_PAUSE}\W+)*(?:but|hmm+|wait|hold on|actually|however)(?:\W*|\b.*\b{_JOINING})\Z"
    r"|.*\b(?:but|or|unless|however|maybe|perhaps|wait)(?:[ ,]*|\.\.\.|…)\Z"
)
_CUT_OFF = re.compile(rf"\b{_JOINING}\Z")
_TRIED = re.compile(
    r"(?:(?:\A(?:(?:what|but|so|now) )?if|\b(?:check|see|sure|wonder) if|\bwhether|\bunless)"
    r" (?:the answer|it) ?(?:is|was|were|'s)|\b(?:unclear|sure|know) whether|\Aif"
    r"|\b(?:suppose|supposing|assume|assuming)(?: that)?(?: (?:the answer|it|[a-z]) ?(?:is|was|were|'s|=))?"
    r"|\A(?:is it|could it be|is the answer)"
    r"|(?:\b(?<!by )(?<!after )(?:try|trying|testing|let's start with|what about|how about|first guess is)"
    r"|\A\W*so far|\bso far,? (?:i|we) have)"
    rf"(?: this| with)? ?:?{_LABEL})\Z"
)
_CONFIRMED = re.compile(
    rf"(?!.*(?:{_NOT}|\b(?:if|whether|no|none|nothing|maybe)\b|\?))"
    r".*(?:\b(?:yes|works|satisfie[sd]|checks out|fits|holds?|is (?:correct|the answer|the solution))\b|[✓✅])"
)
_LEFT_OPEN = re.compile(r"[ )\]]*(?:[-+×/=,]|\\times|\\cdot|\.\.\.|…)\s*\Z")
_TASK = re.compile(
    r"(?:find|compute|calculate|give|determine|solve|evaluate|simplify|convert|express|round|list|sort|name|count"
    r"|answer with|reply with|make one"
    r"|what|which(?! (?:is|gives|equals|means)\b)|how|who) "
)
_RESULT = re.compile(r"\b(?:is|are|gives?|get|have|obtain|yields|equals|leaves)\Z|\Acount of\b")
_SIGN_OFF = re.compile(r"\b(?:you|your|helps?|sense|anything|questions?)\b")


def is_unfinished(context: Context) -> bool:
    """The answer is only tried or asked about, or the reply ends while it is still at work."""
    is_tried = _TRIED.search(context.lead.strip()[-60:]) or context.after.lstrip(" )]").startswith("?")
    return bool((is_tried and not _is_confirmed(context)) or _GOES_ON.match(context.ending))


def _is_confirmed(context: Context) -> bool:
    """As in "Is it 8? Yes." In "Suppose 8 works", the words are still part of what is tried."""
    is_later = len(sentences(f"-{context.after}")) > 1 or context.after.lstrip(" )]").startswith(":")
    return is_later and bool(_CONFIRMED.match(context.ending))


def is_left_open(context: Context) -> bool:
    """For an unmarked answer: an operator, a question or a part of a sentence follows it."""
    if _LEFT_OPEN.match(context.after) or _CUT_OFF.search(context.ending):
        return True
    return any(each.endswith("?") for each in _later_sentences(context))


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
