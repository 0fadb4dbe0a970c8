"""Judge how an answer writes one value of the gold."""

import re

from rlvr_verifiers.math.nodes import EXPRESSIONS, Node, amount_of, is_plain, unsigned, variables, walk
from rlvr_verifiers.math.quantities import without_unit
from rlvr_verifiers.math.question.forms import check_forms
from rlvr_verifiers.math.question.numbers import leaves_a_sum_inside, leaves_arithmetic
from rlvr_verifiers.math.question.rewriting import is_rewritten
from rlvr_verifiers.math.question.shapes import Value, holds, shaped
from rlvr_verifiers.math.question.simplicity import is_as_simple
from rlvr_verifiers.math.question.sources import Copied, Sources
from rlvr_verifiers.math.question.text import Question
from rlvr_verifiers.math.question.units import check_unit
from rlvr_verifiers.math.spans import may_be_span
from rlvr_verifiers.verdict import Wrong

_SPANNING = re.compile(r"\b(?:score|result|years|range|date|period|pages|record|ages|when did|season)\b")
_DATE = re.compile(r"\b(?:which|what|the) date\b")
_SHORT_QUESTION = 80


def check_value(sources: Sources, gold: Node, given: Node) -> None:
    """Raises `Wrong`."""
    question = sources.question
    check_unit(question, gold, given)
    gold, given = without_unit(gold), without_unit(given)
    if not all(node.kind in EXPRESSIONS or node.kind == "ratio" for node in (gold, given)):
        return
    if _differ_only_in_sign(gold, given):
        gold, given = amount_of(gold), amount_of(given)
    if gold == given:
        return
    if may_be_span(gold) != may_be_span(given) and _SPANNING.search(question.request):
        raise Wrong("A range, a score or a date is not a subtraction.")
    if gold.name == given.name == "fraction" and question.says(("date",), _DATE):
        raise Wrong("A date is not a fraction.")
    check_forms(question, gold, given)
    if _is_one_number(given):
        _check_number(sources, gold, given)
    elif gold.kind == "degrees" and any(part.name == "\\pi" for part in walk(given)):
        _check_radians(sources, shaped(gold), shaped(given))
    elif _leaves_work(question, gold, given):
        raise Wrong("The answer leaves arithmetic to be done.")
    elif is_plain(gold):
        _check_worked_out(sources, shaped(gold), shaped(given))
    else:
        _check_rewritten(sources, gold, given)


def _leaves_work(question: Question, gold: Node, given: Node) -> bool:
    if not is_plain(gold):
        return leaves_a_sum_inside(question, gold, given)
    is_ratio = given.kind == "ratio" and all(map(is_plain, given.parts))
    return not is_ratio and leaves_arithmetic(question, amount_of(gold), amount_of(given))


def _check_number(sources: Sources, gold: Node, given: Node) -> None:
    """A number may be in the question by chance. It is a copy if the question is about that number."""
    if _notation(gold) == _notation(given):
        return
    question, amount = sources.question, amount_of(given)
    is_unreduced = amount.common_factor > 1
    is_short = len(question.text) < _SHORT_QUESTION and len(question.sentences) == 1
    is_about_it = sources.are_converted() or (is_short and _has_one_value_at_most(question))
    may_be_quoted = is_unreduced and question.has_number(amount.number.denominator * amount.common_factor)
    if not (is_about_it or may_be_quoted) or sources.are_choices():
        return
    is_in_digits = given.kind == "number" and not given.name
    if is_about_it and is_in_digits and not is_plain(gold) and unsigned(given) in question.numbers:
        raise Copied  # As 360 is, for "factor 360".
    for source in (value.written for value in sources.values):
        digits = amount_of(source)
        is_same_value = source.kind == given.kind and digits.kind == "number" and digits.number == amount.number
        if is_same_value and (_notation(source) == _notation(given) or (is_unreduced and is_about_it)):
            raise Copied


def _has_one_value_at_most(question: Question) -> bool:
    """The 1/2 of "if p = 1/2, find q" is only given."""
    return len(question.formulas) <= 1 and not any(each.kind in ("named", "relation") for each in question.formulas)


def _check_radians(sources: Sources, gold: Value, given: Value) -> None:
    if sources.has_value(given.written) and (sources.are_converted() or not is_as_simple(given.built, gold.built)):
        raise Copied


def _check_worked_out(sources: Sources, gold: Value, given: Value) -> None:
    """The gold is a plain number and the answer is not, so no formula in the question may have that value."""
    for source in sources.compound_values(gold.written, given.written):
        is_its_value = source.built == given.built or sources.are_equal(gold.written, source.written)
        if is_its_value and not sources.are_choices():
            raise Copied


def _check_rewritten(sources: Sources, gold: Node, given: Node) -> None:
    if not (candidates := sources.compound_values(gold, given)):
        return
    expected, found = shaped(gold), shaped(given)
    if found.built == expected.built:
        return
    quoted = [each for each in candidates if holds(found.built, each.built) and not holds(expected.built, each.built)]
    if len(set(quoted)) > 1 and not is_as_simple(found.built, expected.built):
        raise Copied  # It only writes out "the sum of this and that".
    for source in candidates:
        if source.built == expected.built or not set(variables(gold)) <= set(variables(source.written)):
            continue
        is_done = source.built != found.built and is_rewritten(found, expected, source)
        if not is_done and sources.are_equal(gold, source.written) and not sources.are_choices():
            raise Copied


def _notation(node: Node) -> tuple[str, str, int]:
    """Two numbers of one value are the very same thing if this is the same."""
    return node.kind, amount_of(node).name, amount_of(node).common_factor


def _differ_only_in_sign(gold: Node, given: Node) -> bool:
    """As 25% and 25 do."""
    one, other = amount_of(gold), amount_of(given)
    return gold.kind == given.kind or (one.kind == other.kind == "number" and one.number == other.number)


def _is_one_number(node: Node) -> bool:
    """6/8 is one, but 16/2 is a division."""
    amount = amount_of(node)
    return amount.kind == "number" and (is_plain(amount) or amount.number.denominator > 1)
