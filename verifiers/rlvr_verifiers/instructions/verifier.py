"""The `instructions` kind."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, get_type_hints

import msgspec

from rlvr_verifiers.instructions import counting
from rlvr_verifiers.instructions.kinds import CHECKS, LANGUAGE, TULU_CHECKS
from rlvr_verifiers.reading.copies import is_only_a_copy
from rlvr_verifiers.reading.doubts import is_only_a_refusal
from rlvr_verifiers.verdict import Wrong, above_chance, quoted
from rlvr_verifiers.verifier import Verifier

FEWEST_DIFFERENT_WORDS, COPIED_WORDS = 15, 8
Constraint = tuple[str, dict[str, Any]]
_KINDS = CHECKS | TULU_CHECKS


@dataclass(frozen=True)
class FollowsInstructions(Verifier):
    kind = "instructions"
    reads_whole_reply = True
    optional_fields = ("question",)

    constraints: Sequence[Constraint]
    """IFEval's id of each kind, and its arguments."""
    topic: str | None = None
    """If set, the text must name it, and be in a real language, and neither thin nor a copy of `wording`."""
    wording: str = ""
    question: str = ""

    def validate(self) -> None:
        if not self.constraints:
            raise ValueError("there must be an instruction")
        for name, arguments in self.constraints:
            if name not in _KINDS:
                raise ValueError(f"{name[:60]!r} is not one of IFEval's kinds of instruction")
            if arguments.keys() != (types := _argument_types(name)).keys():
                raise ValueError(f"{name} takes the arguments {sorted(types)}, not {sorted(arguments)}")
            for argument, value in arguments.items():
                if msgspec.convert(value, types[argument]) in ("", []):
                    raise ValueError(f"{argument} of {name} is empty")

    def find_answer(self, text: str, unmarked: bool) -> str | None:
        # A reply to somebody's own prompt may hold a box as part of its text.
        return text if unmarked and self.topic is None else super().find_answer(text, unmarked)

    def find_unmarked(self, text: str) -> str:
        return text

    def followed(self, answer: str) -> list[bool]:
        text = answer.strip().replace("\r\n", "\n")
        return [_KINDS[name](text, **arguments) for name, arguments in self.constraints]

    def check(self, answer: str) -> bool:
        self._require_attempt(answer)
        if self.topic is not None:
            self._require_substance(answer, self.topic)
        followed = self.followed(answer)
        if not all(followed):
            number = followed.index(False)
            raise Wrong(
                f"Instruction {number + 1} ({self.constraints[number][0]}) is broken.",
                above_chance(sum(followed), len(followed), 0.5),
            )
        return True

    def _require_attempt(self, answer: str) -> None:
        """Many instructions only forbid something, so a refusal or the request itself would follow them."""
        if is_only_a_refusal(answer):
            raise Wrong("The text is a refusal.")
        repeated = [arguments.get("prompt_to_repeat", "") for _, arguments in self.constraints]
        if any(is_only_a_copy(answer, request) for request in (self.question, *repeated)):
            raise Wrong("The text only copies the request.")

    def _require_substance(self, answer: str, topic: str) -> None:
        words = counting.words(answer.lower())
        counts = Counter(word for word in words if word.isalpha() and len(word) > 1)
        if len(counts) < FEWEST_DIFFERENT_WORDS or 5 * max(counts.values()) > len(words):
            raise Wrong("The text has too few different words, or repeats one too often.")
        if topic not in answer.lower():
            raise Wrong(f"The text does not mention {quoted(topic)}.")
        given = [value for _, arguments in self.constraints for value in arguments.values() if isinstance(value, str)]
        allowed = set().union(*(_runs(counting.words(text.lower())) for text in given))
        if (_runs(words) & _runs(counting.words(self.wording.lower()))) - allowed:
            raise Wrong("The text copies the instructions.")
        language = dict(self.constraints).get(LANGUAGE, {"language": "en"})
        if not CHECKS[LANGUAGE](answer, **language):
            raise Wrong("The text is not in the language that was asked for.")


def _runs(words: list[str]) -> set[tuple[str, ...]]:
    return set(zip(*(words[start:] for start in range(COPIED_WORDS)), strict=False))


@cache
def _argument_types(name: str) -> dict[str, Any]:
    return {key: kind for key, kind in get_type_hints(_KINDS[name]).items() if key not in ("text", "return")}
