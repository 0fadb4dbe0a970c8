"""The answer is a run of letters or brackets, however it is spaced."""

import re
from dataclasses import dataclass
from itertools import takewhile

from rlvr_verifiers.general.base import TextVerifier
from rlvr_verifiers.reading.markup import without_markup
from rlvr_verifiers.verdict import Wrong

_IGNORED = re.compile(r"""[\s,"'“”]++""")
_SPELLINGS = {"\\rangle": ">", "\\langle": "<", "⟩": ">", "⟨": "<", "&gt;": ">", "&lt;": "<", "\\gt": ">", "\\lt": "<"}


@dataclass(frozen=True)
class Characters(TextVerifier):
    """Partial credit goes to the right prefix of an answer of the right length."""

    kind = "characters"
    many_answers = False

    value: str

    def validate(self) -> None:
        if not self.value or _IGNORED.search(self.value):
            raise ValueError("the reference is empty, or holds spaces, commas or quotes")

    def check(self, answer: str) -> bool:
        for spelling, character in _SPELLINGS.items():
            answer = answer.replace(spelling, character)
        given, expected = _IGNORED.sub("", without_markup(answer)).casefold(), self.value.casefold()
        if given != expected:
            right = sum(1 for _ in takewhile(bool, map(str.__eq__, given, expected)))
            # The first is left out, since it is easily guessed.
            raise Wrong("The characters are not right.", (right - 1) / len(expected) * (len(given) == len(expected)))
        return True
