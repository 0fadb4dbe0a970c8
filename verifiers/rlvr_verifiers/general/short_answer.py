"""The answer is a name, a date or a few words, and any of several spellings is right."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from rlvr_verifiers.general.base import TextVerifier
from rlvr_verifiers.math.vocabulary import VERDICTS
from rlvr_verifiers.reading.doubts import REFUSAL
from rlvr_verifiers.reading.phrases import phrase_keys
from rlvr_verifiers.reading.statements import closing_phrases
from rlvr_verifiers.reading.typeset import plain_text
from rlvr_verifiers.verdict import Wrong

_VERDICT = re.compile(rf"({'|'.join(VERDICTS)})(?: ?[,.;:!(-](.*))?")
_WAVERING = re.compile(r"\b(?:yes|true|false|maybe|perhaps|wait|depends|unsure|not sure|or not)\b|\bno\b(?! \w)|\?")
_OPEN_QUESTION = re.compile(r"\b(?:what|which|who|whom|whose|where|when|name)\b")
_CLOSED_QUESTION = re.compile(
    r"(?:\A|[,.:] )(?:is|are|was|were|do|does|did|can|could|has|have|had|will|would|should)\b|true or false|yes or no"
)
_LABEL = re.compile(r"\A\W*(?:the )?(?:final )?answer(?: is\b|\W{0,2}:)[:*\s]*", re.IGNORECASE)
_REMARK = re.compile(r"(.*\S) \(([^()]*+)\)[.\s]*", re.DOTALL)
_ALIASES = re.compile(r" \(?(?:or|aka|also known as) | \(| / ")
_GLOSS = re.compile(r"[a-z]{3}")
_PLACE = re.compile(r"\A(?:in|at|on) ", re.IGNORECASE)
_MOST_ALIASES = 4


@dataclass(frozen=True)
class ShortAnswer(TextVerifier):
    """Accepts any one of the `answers` as text, whatever its case, articles, punctuation, accents and markup."""

    kind = "short_answer"

    answers: Sequence[str]
    question: str = ""

    def validate(self) -> None:
        if isinstance(self.answers, str) or not self.answers or not all(map(str.strip, self.answers)):
            raise ValueError("there must be a list of accepted answers, none of them empty")

    def find_unmarked(self, text: str) -> str:
        """The closing line or sentence if that is the answer, and otherwise the one phrase that it puts forward."""
        *wholes, phrase = closing_phrases(text, self._asked)
        return next(filter(self.is_right, wholes), phrase)

    def check(self, answer: str) -> bool:
        if answer in self.answers:
            return True
        if plain_text(answer).endswith("?") and not any("?" in accepted for accepted in self.answers):
            raise Wrong("A question is no answer.")
        if any(map(self._is_accepted, {answer, _LABEL.sub("", answer)})):
            return True
        aliases = _ALIASES.split(plain_text(answer), _MOST_ALIASES)
        return len(aliases) > 1 and all(map(self._is_accepted, aliases))

    @cached_property
    def _asked(self) -> str:
        """The question's last line that asks something, which leaves out any passages."""
        lines = self.question.casefold().strip().splitlines() or [""]
        return next((line for line in reversed(lines) if "?" in line), lines[-1])

    @cached_property
    def _keys(self) -> set[str]:
        # A gloss, as in "Mercury (planet)", may be left out. The number in "iron (III)" may not.
        remarks = filter(None, map(_REMARK.fullmatch, self.answers))
        unglossed = [remark[1] for remark in remarks if _GLOSS.search(remark[2])]
        return set().union(*map(self._keys_of, [*self.answers, *unglossed]))

    @cached_property
    def _verdicts(self) -> set[bool]:
        """Empty if the question asks for a name, which may be that of the band Yes."""
        if _OPEN_QUESTION.search(self._asked) and not _CLOSED_QUESTION.search(self._asked):
            return set()
        words = (plain_text(accepted).rstrip("!") for accepted in self.answers)
        return {VERDICTS[word] for word in words if word in VERDICTS}

    def _keys_of(self, text: str) -> set[str]:
        return phrase_keys(text, reads_numbers="version" not in self._asked)

    def _is_accepted(self, answer: str) -> bool:
        readings = {answer, _PLACE.sub("", answer)} if "where" in self._asked else {answer}
        amount, _, noun = plain_text(answer).partition(" ")
        if noun and re.search(rf"\bhow many {re.escape(noun)}\b", self._asked):
            readings.add(amount)
        if any(not self._keys.isdisjoint(self._keys_of(reading)) for reading in readings):
            return True
        verdict = _VERDICT.fullmatch(plain_text(answer)) if self._verdicts else None
        if not verdict or _WAVERING.search(verdict[2] or "") or REFUSAL.search(verdict[0]):
            return False
        return VERDICTS[verdict[1]] in self._verdicts
