"""Make the text after the reasoning read alike for every family: no headers, no end tokens, and our own boxes."""

from rlvr_verifiers.formats.quoting import is_quoted
from rlvr_verifiers.formats.table import LONGEST_MARK, table
from rlvr_verifiers.limits import MAX_ANSWER_CHARACTERS
from rlvr_verifiers.reading.marks import last_mark

_MOST_BOXES = 100


def without_framing(text: str) -> str:
    """Without the headers before it and the end tokens after it."""
    header = table().headers.match(text)
    return without_end_tokens(text[header.end() :] if header else text)


def without_end_tokens(text: str) -> str:
    formats, end = table(), len(text)
    while True:
        last = end
        while last and text[last - 1].isspace():
            last -= 1
        token = formats.end_token_backwards.match(text[max(0, last - LONGEST_MARK) : last][::-1])
        if not token:
            return text[:end]
        end = last - token.end()


def with_our_boxes(text: str, keeps_boxes: bool = True) -> str:
    """Each box of another family as a `\\boxed{}`, or without `keeps_boxes` as its content alone."""
    boxes = table().boxes
    if not boxes.any_in(text):
        return text
    marks = [mark for mark in list(boxes.all_in(text))[-2 * _MOST_BOXES :] if not is_quoted(text, mark.start, mark.end)]
    pieces, position, is_open = [], 0, False
    for start, end, opens in marks:
        piece = text[position:start]
        pieces.append(_boxed(piece) if is_open and not opens and keeps_boxes else piece)
        position, is_open = end, opens
    # A box that is cut off stays one, and a brace in it must not close it.
    pieces.append("\\boxed{" if is_open and keeps_boxes else text[position:])
    return "".join(pieces)


def _boxed(content: str) -> str:
    if len(content) > MAX_ANSWER_CHARACTERS:
        return f"<answer>{content}</answer>"
    if "```" in content:
        return f"\n{content}\n"
    if last_mark(content):
        return content
    box = f"\\boxed{{{content}}}"
    mark = last_mark(box)
    return box if mark and mark.end == len(box) and mark.content == content else f"<answer>{content}</answer>"
