"""A prompt is a question, and then an instruction on the answer's format or on the tools."""

import re

INSTRUCTIONS = {
    "boxed": "Put your {} in a box, like this:",
    "tags": "Put your {} between tags, like this:",
    "plain": "End your reply with your {}, like this:",
}
CODE_INSTRUCTION = "Put your code in a fenced block, like this:"
WHOLE_REPLY_INSTRUCTION = "Put your text, and nothing else, in your reply."
TOOLS_HEADING = "\n\n# Tools\n\n"

_FORMAT_INSTRUCTIONS = "|".join(
    "[a-z' ]{1,20}".join(map(re.escape, instruction.split("{}")))
    for instruction in (*INSTRUCTIONS.values(), CODE_INSTRUCTION, WHOLE_REPLY_INSTRUCTION)
)
# A user's question may have a section of that name too, so the heading counts only before what we write under it.
_TOOL_INSTRUCTIONS = re.escape(TOOLS_HEADING) + r'(?:Use the tools that you are given\.|\{"name": )'
_CLOSING_INSTRUCTION = re.compile(f"\n\n(?:{_FORMAT_INSTRUCTIONS})|{_TOOL_INSTRUCTIONS}")


def question_of(prompt: str) -> str:
    """A prompt without our closing instruction, if it has one."""
    starts = [found.start() for found in _CLOSING_INSTRUCTION.finditer(prompt)]
    return prompt[: starts[-1]] if starts else prompt


_STOCK_HINT = re.compile(r"nswer|NSWER|step|ollowing|boxed|<")
_FRAMES = [
    re.compile(frame, re.DOTALL)
    for frame in (
        r"(?:<\|im_start\|>system.{0,3000}?)?<\|im_start\|>user\s(?P<task>.+?)<\|im_end\|>\s*<\|im_start\|>assistant.{0,200}",
        r"A conversation between User and Assistant\..{0,1500}?\bUser: (?P<task>.+)\sAssistant:.{0,200}",
        r"Answer the given question\. You must conduct reasoning.{0,1500}? Question: (?P<task>.+)",
    )
]
"""Whole templates around a task: ChatML, DeepSeek-R1's and Search-R1's."""
_SENTENCE_BREAK = re.compile(
    r"(?<=[.?!。])\s+|\n\s*|(?<!\s)\s+(?=(?:Let's|Please|Put|Present|Remember|Output|Think|Show|Return)\b)"
)
_MARK = re.compile(
    r"\\+boxed(?:\{+[A-Za-z. ]{0,20}\}+)?|<answer>[^<]{0,40}</answer>|</?(?:answer|think)>|####|\banswer: ?\$?[A-Za-z]*"
    r"|step.by.step|\b(?:solve|answer) the following\b",
    re.IGNORECASE,
)
_STOCK_WORDS = frozenset(
    """a about after an and answer answering answers as at be before begin between box boxed but by can carefully choice
    clearly conclusion e efficiently else enclose enclosed end example final finally first following for form format g
    give i in inside internal into is it its last latex let letter line make math monologue multiple must nothing of on
    one only output own place please present problem process provide put question quotes reason reasoning remember
    respectively response return s should show solution solve state sure tags that the then think this to use using
    where with within without work write you your abcd""".split()
)
_MAX_STOCK_SENTENCES, _MAX_STOCK_CHARACTERS = 6, 400


def without_stock_instructions(text: str) -> str:
    """The task within a dataset's prompt, without a template or opening and closing words on how to reply."""
    if not _STOCK_HINT.search(text):
        return text
    if framed := next(filter(None, (frame.fullmatch(text) for frame in _FRAMES)), None):
        text = framed["task"].strip() or text
    for _ in range(_MAX_STOCK_SENTENCES):
        first = _SENTENCE_BREAK.search(text, 0, _MAX_STOCK_CHARACTERS)
        breaks = list(_SENTENCE_BREAK.finditer(text, max(0, len(text) - _MAX_STOCK_CHARACTERS)))
        if breaks and _is_stock(text[breaks[-1].end() :]):
            text = text[: breaks[-1].start()].rstrip()
        elif first and _is_stock(text[: first.start()]):
            text = text[first.end() :].lstrip()
        else:
            break
    return text


def _is_stock(sentence: str) -> bool:
    """One word outside the list keeps a sentence, since "in lowest terms" or "in metres" is part of the task."""
    rest, marks = _MARK.subn(" ", sentence)
    return marks > 0 and _STOCK_WORDS.issuperset(re.findall(r"\w+|[?=+]", rest.lower()))
