"""Tell whether a question fixes the order of a list."""

import re

from rlvr_verifiers.math.nodes import Node
from rlvr_verifiers.math.question.text import Question

_EXTREME = r"(?:\w{3,12}est|(?:most|least)(?: \w+)?|first|left|top|small|low|high|minimum|maximum)"
_SORTING = re.compile(
    r"\b(?:(?:in|de)creasing|(?:a|de)scending|alphabetic(?:al)?|numerical|chronological|reverse|sorted|that|this|same)"
    r" order|\bin (?:the )?order\b(?! (?:to|for|that)\b)"
    r"|\b(?:alphabetically|chronologically|in (?:sequence|turn))\b"
    r"|\brespectively\b(?!.{0,200}\b(?:what|find|determine|compute)\b)"
    rf"|\b{_EXTREME} to (?:the )?(?:{_EXTREME}|last|right|bottom|large)|\b(?:smaller|larger|{_EXTREME})(?: \w+)? first"
    r"|(?:\A|[\n,:] ?)(?:sort|arrange|rank|order)\b|从小到大|从大到小|依次|分别"
)
_ANY_ORDER = re.compile(r"\b(?:any|some|either|no particular) order|\border (?:does not|doesn't) matter")
_ALL_SOLUTIONS = re.compile(r"\b(?:find|determine|compute|list|enter|what are) all\b|\bpossible values\b")
_BLANK = re.compile(r"(?:\\?_){3,}")
_PART = re.compile(r"(?:(?<![\w)}\\])\(|(?<![^\s]))([a-h]|i{1,3}|iv|[1-9])\)\s")
_FIRST_PARTS = (["a", "b"], ["i", "ii"], ["1", "2"])
_NAMED_IN_TURN = re.compile(
    r"\b(?:find|determine|compute|calculate|what are|solve for)(?: the values? of)? "
    r"((?:\$?\b[a-z]\b\$?,? ){1,5})and \$?([a-z])\b\$?[ .?,]"
)
_IN_TURN = re.compile(r"\b(?:quotient and (?:the )?remainder|(?:first|next) (?:\w+ ){1,2}(?:terms|digits))")


def is_sorting(question: Question) -> bool:
    return _SORTING.search(question.request) is not None and not _ANY_ORDER.search(question.lower)


def fixes_order(question: Question, count: int) -> bool:
    """By saying so, or by asking for `count` different things in turn."""
    if _ANY_ORDER.search(question.lower):
        return False
    if _ALL_SOLUTIONS.search(question.request):
        return is_sorting(question) and "respectively" not in question.request
    labels = list(dict.fromkeys(_PART.findall(question.lower)))
    has_parts = (labels[:2] in _FIRST_PARTS and len(labels) == count) or count in (
        question.text.count("?"),
        len(_BLANK.findall(question.text)),
    )
    return (
        has_parts
        or is_sorting(question)
        or len(_asked_letters(question)) == count
        or bool(_IN_TURN.search(question.request))
    )


def in_asked_order(question: Question, record: Node) -> Node | None:
    """The values of x = 1, y = 2 as a list. None if their labels may say more than their order does."""
    values = {item.parts[0].name.lower(): item.parts[1] for item in record.parts}
    letters = _asked_letters(question)
    if sorted(letters) == sorted(values):
        return Node("list", tuple(values[letter] for letter in letters), ",")
    return Node("list", tuple(values.values()), ",") if is_sorting(question) else None


def _asked_letters(question: Question) -> list[str]:
    found = _NAMED_IN_TURN.search(f"{question.request} ")
    return [*filter(str.isalpha, found[1]), found[2]] if found else []
