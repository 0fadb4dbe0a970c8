"""The `math` kind, and `verify_math`."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, fields, replace
from decimal import Decimal
from functools import cached_property, lru_cache
from numbers import Integral, Real
from typing import Any

from rlvr_verifiers.errors import SpecError, UsageError, require_choice
from rlvr_verifiers.math.comparison import Comparison
from rlvr_verifiers.math.finding.final import final_answer
from rlvr_verifiers.math.formulas import Unreadable
from rlvr_verifiers.math.gold import Gold, read_gold
from rlvr_verifiers.math.literals import simple_fraction
from rlvr_verifiers.math.nodes import renamed
from rlvr_verifiers.math.options import Options
from rlvr_verifiers.math.reading import Reading, read, renamed_parameters, spellings
from rlvr_verifiers.reading.choices import read_choice
from rlvr_verifiers.scoring import judge_reply
from rlvr_verifiers.spec import Spec
from rlvr_verifiers.verdict import Verdict, Wrong
from rlvr_verifiers.verifier import Verifier

_USUAL_DOMAINS = {"real", "integer"}
_CHOICES = {
    "ordered": (True, False),
    "units": ("optional", "required"),
    "percent": ("lenient", "strict"),
    "log_base": ("10", "e"),
    "unevaluated": (True, False),
}
_OPTIONS = [field.name for field in fields(Options)]
_OPTIONAL = ("question", "alternatives")
_short_gold = lru_cache(maxsize=1024)(read_gold)  # A group's replies share one gold.


@dataclass(frozen=True)
class Math(Options, Verifier):
    """Equal in value to `gold`, which is LaTeX, plain text or a worked solution. Options are given by keyword."""

    kind = "math"

    gold: str
    _: KW_ONLY
    question: str = ""
    alternatives: Sequence[str] = ()
    """Further golds, any of which is accepted."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "alternatives", tuple(self.alternatives))

    def to_args(self) -> dict[str, Any]:
        return {name: value for name, value in super().to_args().items() if value or name not in _OPTIONAL}

    @cached_property
    def reference(self) -> Gold:
        return _short_gold(self.gold) if len(self.gold) < 1000 else read_gold(self.gold)

    def validate(self) -> None:
        if self.rounding is not None and (type(self.rounding) is not int or not 1 <= self.rounding <= 1000):
            raise UsageError(f"rounding must be None, or a number of digits from 1 to 1,000, not {self.rounding!r}")
        if not simple_fraction(self.gold):
            _ = self.reference

    def find_answer(self, text: str, unmarked: bool) -> str | None:
        if unmarked and len(text) < len(self.gold) + 10 and text.strip() == self.reference.text:
            return text
        wants_words = not simple_fraction(self.gold) and self.reference.is_words
        return final_answer(text, unmarked, wants_words)

    def check(self, answer: str) -> bool:
        if any(replace(self, gold=other, alternatives=()).check(answer) for other in self.alternatives):
            return True
        # Most answers are this simple, and need no parser.
        if self.unevaluated and (expected := simple_fraction(self.gold)) and (given := simple_fraction(answer)):
            return expected[0] * given[1] == given[0] * expected[1]
        gold = self.reference
        if answer == gold.text:
            return True
        letter, rest = read_choice(answer)
        if gold.letter and letter:
            has_both = rest and read_choice(gold.text)[1]
            return letter == gold.letter and (not has_both or self._matches(rest))
        return self._matches(rest or answer)

    def _matches(self, answer: str) -> bool:
        gold, ways = self.reference, spellings(answer)
        if ways[0] in gold.spellings:
            return True
        comparison, readings = Comparison(self), list(map(read, ways))
        if any(_same(comparison, expected, given) for expected in gold.readings for given in readings):
            return True
        if isinstance(readings[0].meaning, Unreadable):
            raise Wrong(str(readings[0].meaning))
        return False


def _same(comparison: Comparison, gold: Reading, given: Reading) -> bool:
    expected, found = gold.meaning, given.meaning
    if isinstance(expected, Unreadable) or isinstance(found, Unreadable):
        return False
    domains = gold.domain | given.domain
    defines_sequence = any(each.kind == "named" and "_" in each.parts[0].name for each in (expected, found))
    may_be_left_out = not (gold.domain and given.domain) and (defines_sequence or domains <= _USUAL_DOMAINS)
    if gold.domain != given.domain and not may_be_left_out:
        return False
    if comparison.same(expected, found):
        return True
    names = renamed_parameters(gold, given)
    return bool(names) and comparison.same(expected, renamed(found, names))


def gold_text(gold: object) -> str:
    """Numbers become text without loss, however long they are."""
    if isinstance(gold, str):
        return gold
    if isinstance(gold, bool) or not isinstance(gold, Real | Decimal):
        raise SpecError(f"a gold must be text or a number, not {type(gold).__name__}")
    if isinstance(gold, Integral):
        return str(Decimal(int(gold)))
    return str(gold).removesuffix(".0")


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

    `require_marked` takes only a box or answer tags. With `thinking`, a reply without </think> is no answer.
    The other options are `rounding`, `ordered`, `units`, `percent`, `log_base` and `unevaluated`.
    """
    for name, value in options.items():
        require_choice("an option", name, [*_OPTIONS, "require_marked", "thinking"])
        if name in _CHOICES:
            require_choice(name, value, _CHOICES[name])
    first, *others = map(gold_text, gold if isinstance(gold, list | tuple) and gold else [gold])
    verifier = Math(first, question=question, alternatives=others, **options)
    try:
        verifier.validate()
    except UsageError:
        raise
    except ValueError as error:
        raise SpecError(str(error)) from None
    return judge_reply(Spec(verifier, "boxed" if require_marked else "plain", thinking), reply)
