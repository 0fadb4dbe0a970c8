"""What verifiers of code share."""

import re
from abc import abstractmethod

from rlvr_verifiers.reading.fences import before_closing_fence, code_blocks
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
        if continued := self._continuation(text, sign):
            return continued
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

        return max(reversed(blocks), key=lambda block: rank(block.tag, block.code)).code

    def _continuation(self, text: str, sign: re.Pattern[str]) -> str | None:
        """The code of a block that the prompt has opened, unless a later solution replaces it."""
        if not (parts := before_closing_fence(text)):
            return None
        code, rest = parts[0].replace("\r\n", "\n"), parts[1]
        if sign.pattern and not sign.search(code) and sign.search(rest.partition("```")[0]):
            return None  # The fence opens a block after all.
        later = [block for block in code_blocks(rest) if block.tag in ("", *self.fence_tags)]
        if solutions := [block.code for block in later if sign.pattern and sign.search(block.code)]:
            return solutions[-1]
        tag, _, body = code.lstrip().partition("\n")
        return body if tag.strip().lower() in self.fence_tags else code
