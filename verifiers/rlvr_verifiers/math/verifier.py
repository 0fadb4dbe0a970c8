"""The `math` kind, and `verify_math`."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass, fields
from decimal import Decimal
from functools import cached_property, lru_cache, partial
from numbers import Integral, Real
from typing import Any

from rlvr_verifiers.errors import SpecError, UsageError, require_choice
from rlvr_verifiers.limits import OverLimit
from rlvr_verifiers.math.finding.final import final_answer
from rlvr_verifiers.math.finding.parts import boxed_parts
from rlvr_verifiers.math.gold import Gold, read_gold
from rlvr_verifiers.math.literals import fraction, simple_fraction
from rlvr_verifiers.math.matching import matches, offers_options
from rlvr_verifiers.math.nodes import Node, number
from rlvr_verifiers.math.options import Options
from rlvr_verifiers.math.question.judging import Judge
from rlvr_verifiers.math.restating import reconciled
from rlvr_verifiers.reading.copies import without_copy
from rlvr_verifiers.scoring import judge_reply
from rlvr_verifiers.spec import Spec
from rlvr_verifiers.verdict import Verdict, Wrong
from rlvr_verifiers.verifier import Verifier

_CHOICES = {
    "ordered": (True, False),
    "units": ("optional", "required"),
    "percent": ("lenient", "strict"),
    "log_base": ("10", "e"),
    "unevaluated": (True, False),
}
_OPTIONS = [field.name for field in fields(Options)]
_short_gold = lru_cache(maxsize=1024)(read_gold)  # A group's replies share one gold.


@dataclass(frozen=True)
class Math(Options, Verifier):
    """Accepts any answer that is equal in value to `gold`, which is LaTeX, plain text or a worked solution."""

    kind = "math"
    optional_fields = ("question", "alternatives")

    gold: str
    _: KW_ONLY
    question: str = ""
    """With it, a copy of the question is wrong, and so is an answer in another form, order or unit than it asks for."""
    alternatives: Sequence[str] = ()
    """Further golds, any of which is accepted."""

    def __post_init__(self) -> None:
        if not isinstance(self.alternatives, tuple | str):
            object.__setattr__(self, "alternatives", tuple(self.alternatives))

    @cached_property
    def reference(self) -> Gold:
        return _read(self.gold)

    def validate(self) -> None:
        if self.rounding is not None and (type(self.rounding) is not int or not 1 <= self.rounding <= 1000):
            raise UsageError(f"rounding must be None, or a number of digits from 1 to 1,000, not {self.rounding!r}")
        if not isinstance(self.question, str):
            raise UsageError(f"the question must be text, not {type(self.question).__name__}")
        if isinstance(self.alternatives, str):
            raise UsageError("alternatives must be a list of golds, not one text")
        if not simple_fraction(self.gold):
            _ = self.reference
        for gold in self.alternatives:
            _read(gold)

    def find_answer(self, text: str, unmarked: bool) -> str | None:
        golds = [] if simple_fraction(self.gold) else [self.reference]  # Nothing below concerns a simple one.
        golds += map(_read, self.alternatives)
        wants_words = False
        for gold in golds:
            if unmarked and len(text) < len(gold.text) + 10 and text.strip() == gold.text:
                return text
            wants_words = wants_words or gold.is_words or bool(gold.letters and offers_options(self.question))
        if self.question:
            text = without_copy(text, self.question)  # It may hold a box, or the words "the answer is".
        reconcile = partial(reconciled, options=self, wants_words=wants_words)
        answer = final_answer(text, unmarked, wants_words, reconcile, self.question)
        for gold in golds:
            parts = boxed_parts(text, gold.part_count) if answer and gold.part_count > 1 else None
            # The last box may hold the whole answer, after boxes for steps.
            if answer and parts and parts.endswith(answer.rpartition(", ")[2]) and not self._is_right(answer):
                return parts
        return answer

    def check(self, answer: str) -> bool:
        if answer == self.gold:
            return True
        for gold in self.alternatives:
            with suppress(Wrong, OverLimit):
                if matches(_read(gold), answer, self, self.question):
                    return True
        # Most answers are this simple, and need no parser.
        if self.unevaluated and (expected := simple_fraction(self.gold)) and (given := simple_fraction(answer)):
            is_equal = expected[0] * given[1] == given[0] * expected[1]
            if is_equal and self.question and expected != given:
                Judge(self.question, self).check(_as_node(*expected), _as_node(*given))
            return is_equal
        return matches(self.reference, answer, self, self.question)

    def _is_right(self, answer: str) -> bool:
        try:
            return self.check(answer.strip())
        except (Wrong, OverLimit):
            return False


def _read(gold: str) -> Gold:
    return _short_gold(gold) if len(gold) < 1000 else read_gold(gold)


def _as_node(numerator: int, denominator: int) -> Node:
    return number(numerator) if denominator == 1 else fraction(numerator, denominator)


def gold_text(gold: object) -> str:
    """Numbers become text without loss, however long they are."""
    if isinstance(gold, str):
        return gold
    if isinstance(gold, bool) or not isinstance(gold, Real | Decimal):
        raise SpecError(f"a gold must be text or a number, not {type(gold).__name__}")
    if isinstance(gold, Integral):
        return str(Decimal(int(gold)))
    return str(gold).removesuffix(".0")


def _accepted(gold: object) -> str:
    return str(gold) if isinstance(gold, bool) else gold_text(gold)


def verify_math(
    gold: str | float | Sequence[str | float],
    reply: str,
    *,
    question: str = "",
    require_marked: bool = False,
    thinking: bool = False,
    **options: Any,
) -> Verdict:
    """Judge whether the reply's final answer equals the gold. An unreadable gold raises `SpecError`.

    The gold may be a list of accepted answers. Pass the `question` for training: a copy of it is then wrong, and the
    form, order or unit that it asks for counts.
    `require_marked` takes only a box or answer tags. With `thinking`, a reply must end its reasoning to count.
    The other options are `rounding`, `ordered`, `units`, `percent`, `log_base` and `unevaluated`.
    """
    for name, value in options.items():
        require_choice("an option", name, [*_OPTIONS, "require_marked", "thinking"])
        if name in _CHOICES:
            require_choice(name, value, _CHOICES[name])
    first, *others = map(_accepted, gold if isinstance(gold, list | tuple) and gold else [gold])
    verifier = Math(first, question=question, alternatives=tuple(others), **options)
    try:
        verifier.validate()
    except UsageError:
        raise
    except ValueError as error:
        raise SpecError(str(error)) from None
    return judge_reply(Spec(verifier, "boxed" if require_marked else "plain", thinking), reply)
