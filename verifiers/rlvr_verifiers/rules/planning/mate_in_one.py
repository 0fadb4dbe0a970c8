"""A chess move, out of a list of right ones."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from rlvr_verifiers.general.base import TextVerifier
from rlvr_verifiers.reading.markup import without_markup

_DECORATION = re.compile(r"(?<![\s\S])[0-9]{1,3}\.|\\?\bto\b|\\rightarrow|\\times|\\#|[-\sx×+#!>→,]")


@dataclass(frozen=True)
class MateInOneChecker(TextVerifier):
    kind = "chess_move"

    spellings: Sequence[str]
    """Of every right move, in lower case and with no signs: "d1h5", "qd1h5", "qh5"."""

    def validate(self) -> None:
        if not self.spellings:
            raise ValueError("there must be a move")

    def check(self, answer: str) -> bool:
        return _DECORATION.sub("", without_markup(answer).casefold()) in self.spellings
