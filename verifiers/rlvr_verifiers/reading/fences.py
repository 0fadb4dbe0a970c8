"""Find the fenced code blocks of a text, in one pass."""

import re
from typing import NamedTuple

_OPENING = re.compile(r"(?P<fence>`{3,8}|~{3,8}) ?(?P<tag>[\w+#.-]{0,20})(?:[ :{][^`]{0,80})?$")
_ONE_LINE = re.compile(r"```(?:(?P<tag>[a-z]{1,20}) )?(?P<code>[^`]+)```")
_FENCE = re.compile(r"(?<!`)(?<! {4})(?P<fence>`{3,8})(?P<rest>[^`\n]{0,100})$", re.MULTILINE)
_LONGEST_OPENING = 120


class Block(NamedTuple):
    tag: str
    code: str
    """Empty if the block is unclosed."""
    start: int = 0
    end: int = 0
    """Where the code lies, with a CRLF counted as one character. Both are 0 for a block that is all on one line."""


def fenced(code: str, tag: str) -> str:
    fence = "`" * (4 if "```" in code else 3)
    return f"{fence}{tag}\n{code}\n{fence}"


def code_blocks(text: str) -> list[Block]:
    blocks: list[Block] = []
    inline: list[Block] = []
    fence, tag, indent, body = "", "", 0, list[str]()
    start = next_line = 0
    for line in text.replace("\r\n", "\n").split("\n"):
        this_line, next_line = next_line, next_line + len(line) + 1
        bare = line.strip()
        depth = len(line) - len(line.lstrip(" \t"))
        if not fence:
            if bare.count("```") > 1 and (whole := _ONE_LINE.search(bare)):
                inline.append(Block(whole["tag"] or "", whole["code"].strip()))
            elif (opening := _OPENING.search(bare[-_LONGEST_OPENING:])) and _opens(opening):
                fence, tag, body, start = opening["fence"], opening["tag"].lower(), [], next_line
                indent = depth if bare.startswith(fence) else 0
        # A fence that is indented further belongs to the code, as in a docstring.
        elif bare.startswith(fence) and depth < indent + 4:
            blocks.append(Block(tag, "\n".join(body), start, this_line))
            fence = ""
        elif bare.endswith(fence) and bare.count(fence) == 1 and bare != fence:
            code = "\n".join([*body, line[min(indent, depth) :].rstrip()[: -len(fence)]])
            blocks.append(Block(tag, code, start, this_line + line.rindex(fence)))
            fence = ""
        else:
            body.append(line[min(indent, depth) :])
    blocks = [block for block in blocks if block.code.strip()]
    # A bare fence at the very end is a stray, not the start of another answer.
    if fence and (tag or "".join(body).strip()):
        return [*blocks, Block(tag, "", start, next_line)]
    return blocks or inline


def before_closing_fence(text: str) -> tuple[str, str] | None:
    """What comes before and after the first fence, if that may close a block which the prompt has opened."""
    fences = list(_FENCE.finditer(text))
    if len(fences) % 2 == 0 or fences[0]["rest"].strip():
        return None
    before, after = text[: fences[0].start("fence")], text[fences[0].end() :]
    introduces_a_block = before.rstrip(" \t\r\n*").endswith(":")
    ends_in_a_stray = len(fences) > 1 and not text[fences[-2].end() :].strip(" \t\r\n`")
    return None if introduces_a_block or ends_in_a_stray or not before.strip() else (before.rstrip(), after)


def _opens(opening: re.Match[str]) -> bool:
    """After other words, only a fence that names a language and ends the line is more than a mention."""
    return not opening.start() or (bool(opening["tag"].strip(".")) and opening.end("tag") == opening.end())
