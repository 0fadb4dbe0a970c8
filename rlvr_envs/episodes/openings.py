"""Tell from the replies alone that their prompts opened the reasoning, where no prompt can be seen."""

import re
import threading
from collections import Counter, deque
from collections.abc import Sequence

from rlvr_verifiers.formats.final_text import without_end_tokens
from rlvr_verifiers.formats.reasoning import split
from rlvr_verifiers.limits import MAX_REPLY_CHARACTERS

_MEMORY, _ENOUGH_TO_BE_SURE, _TAIL = 256, 32, 60
_CONTRARY = ""
_FULL_STOP = re.compile(
    r"(?:[.!?\u3002}\])$>*`\"\u201d]|\banswer\b[^\n,]{0,30}\n?[^\n,]{0,20}|(?:\A|\n|= |# |is )\w+)\Z", re.I
)


class Openings:
    """Remembers the latest replies. One that closes reasoning which it never opened shows that its prompt did.

    A policy can write such a mark unasked, so a few of them cost only replies that were cut off. Finished replies
    with no mark speak against them, and are refused only once they are the rare exception. No inference adds reward.
    """

    def __init__(self, memory: int = _MEMORY) -> None:
        self._seen: deque[str] = deque(maxlen=memory)
        self._lock = threading.Lock()

    def as_written(self, replies: Sequence[str], cut_off: Sequence[bool | None] | None = None) -> list[str]:
        """The replies, with the opening mark before each that is reasoning to its end. `cut_off` may hold None."""
        unmarked: dict[int, bool] = {}
        evidence = []
        for index, (reply, is_cut) in enumerate(zip(replies, cut_off or [None] * len(replies), strict=True)):
            parts = split(reply) if len(reply) <= MAX_REPLY_CHARACTERS else None
            if parts and parts.thoughts:
                evidence.append(parts.missing_opener)
            elif parts and reply.strip():
                unmarked[index] = _trails_off(reply) if is_cut is None else is_cut
                evidence += [] if unmarked[index] else [_CONTRARY]
        with self._lock:
            counts = Counter([*self._seen, *evidence])
            self._seen.extend(evidence)
        contrary = counts.pop(_CONTRARY, 0)
        [(opener, closed)] = counts.most_common(1) or [("", 0)]
        is_likely, is_sure = 4 * closed >= contrary, closed >= max(_ENOUGH_TO_BE_SURE, 3 * contrary)
        return [
            opener + reply if index in unmarked and (is_sure or (is_likely and unmarked[index])) else reply
            for index, reply in enumerate(replies)
        ]


def _trails_off(reply: str) -> bool:
    text = without_end_tokens(reply)
    return text == reply and not _FULL_STOP.search(text.rstrip()[-_TAIL:])
