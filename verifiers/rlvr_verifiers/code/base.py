"""What verifiers of code share."""

import re
from abc import abstractmethod

from rlvr_verifiers.reading.fences import code_blocks
from rlvr_verifiers.reading.marks import last_mark
from rlvr_verifiers.verifier import Verifier


class RunsCode(Verifier):
    """Needs the sandbox."""

    @property
    def toolchain(self) -> str:
        return "python"


class CodeVerifier(RunsCode):
    """Its answers are code, in a fenced block."""

    @abstractmethod
    def run(self, code: str, dense: bool) -> None:
        """Raise `Wrong` unless the code passes. Without `dense`, stop at the first failure."""

    @property
    def fence_tags(self) -> tuple[str, ...]:
        """The first is the one that prompts show."""
        return "python", "py", "python3"

    @property
    def sign_of_solution(self) -> str:
        """A pattern that tells the solution from the examples of its use, which often follow it."""
        return ""

    def check(self, answer: str) -> bool:
        self.run(answer, dense=True)
        return True

    def find_answer(self, text: str, unmarked: bool) -> str | None:
        sign, tags = re.compile(self.sign_of_solution, re.MULTILINE), self.fence_tags
        if not (blocks := code_blocks(text)):
            mark = last_mark(text)
            # Unfenced code may well hold a box or a tag of its own.
            if mark and not (unmarked and text[mark.end :].strip(" \t\r\n.$")):
                return mark.content
            return text if unmarked else None
        if not blocks[-1].code:
            return None
        if sign.pattern and (mark := last_mark(text.rpartition("```")[2])) and sign.search(mark.content):
            return mark.content

        def rank(tag: str, code: str) -> tuple[bool, bool, bool]:
            is_signed = bool(sign.pattern and sign.search(code))
            return tag in tags or not tag, is_signed, is_signed or tag in tags

        return max(reversed(blocks), key=lambda block: rank(*block)).code
