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
_TOOL_INSTRUCTIONS = re.escape(TOOLS_HEADING) + r'(?:\Z|Use the tools that you are given\.|\{"name": )'
_CLOSING_INSTRUCTION = re.compile(f"\n\n(?:{_FORMAT_INSTRUCTIONS})|{_TOOL_INSTRUCTIONS}")


def question_of(prompt: str) -> str:
    """A prompt without our closing instruction, if it has one."""
    starts = [found.start() for found in _CLOSING_INSTRUCTION.finditer(prompt)]
    return prompt[: starts[-1]] if starts else prompt
