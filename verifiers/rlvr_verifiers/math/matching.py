"""Decide whether an answer's text is the gold."""

import re
from collections.abc import Iterator
from itertools import pairwise

from rlvr_verifiers.math.comparison import Comparison
from rlvr_verifiers.math.formulas import Unreadable
from rlvr_verifiers.math.gold import Gold
from rlvr_verifiers.math.matrices import keeps_factors_in_order
from rlvr_verifiers.math.nodes import Node, renamed, walk
from rlvr_verifiers.math.options import Options
from rlvr_verifiers.math.question.judging import Judge
from rlvr_verifiers.math.question.text import read_question
from rlvr_verifiers.math.question.units import asks_for_percent
from rlvr_verifiers.math.reading import Reading, read, renamed_parameters, spellings
from rlvr_verifiers.math.spans import may_be_span
from rlvr_verifiers.math.tokens import is_letter
from rlvr_verifiers.math.wording import chosen_letters, verdict, wording
from rlvr_verifiers.reading.choices import read_choice
from rlvr_verifiers.verdict import Wrong

_USUAL_DOMAINS = {"real", "integer"}
_SELECTING = re.compile(r"\b(?:select|choose|options?|choices?|all that apply|which of)\b|\(a\)|\ba[.)] |多选|选项")
_RANKING = re.compile("order|rank|sequence")
_LISTING = re.compile(
    r"\b(?:list|vector|array|pair|eigen ?values|coordinates?|variables|roots|what are)\b|\[[a-z_ ]+, ?[a-z_ ]+\]"
)
_ABOUT_INTERVALS = re.compile(
    r"\b(?:interval|range|domain|inequalit|between|all|set of|possible|for which)|[<>≤≥]|\\[lg]eq?\b"
)
_SPAN_DASH = re.compile(r"(?<=[0-9])(?:\s|\\text\{|\\ )*+(?:-{2,3}|to|through|\u2014)(?:[\s}]|\\ )*+(?=[0-9])")


def matches(gold: Gold, answer: str, options: Options, question: str) -> bool:
    """Raises `Wrong` or `OverLimit`."""
    if answer == gold.text:
        return True
    if gold.verdict is not None and (said := verdict(answer)) is not None:
        return said == gold.verdict
    if gold.wording and gold.wording == wording(spellings(answer)[0]):
        return True
    if gold.letters and _same_letters(gold.letters, chosen_letters(answer), question):
        return True
    letter, rest = read_choice(answer)
    if gold.letter and letter:
        has_both = rest and read_choice(gold.text)[1]
        return letter == gold.letter and (not has_both or _same_value(gold, rest, options, ""))
    return _same_value(gold, rest or answer, options, question)


def _same_letters(gold: str, given: str, question: str) -> bool:
    """Letters out of order name a triangle or a ranking, unless the question has options to select."""
    return gold == given or (gold == "".join(sorted(given)) and offers_options(question))


def offers_options(question: str) -> bool:
    lower = question.lower()
    return _SELECTING.search(lower) is not None and not _RANKING.search(lower)


def _same_value(gold: Gold, answer: str, options: Options, question: str) -> bool:
    meaning = gold.readings[0].meaning
    if isinstance(meaning, Node) and may_be_span(meaning.parts[0] if meaning.kind == "quantity" else meaning):
        answer = _SPAN_DASH.sub("-", answer)
    ways = spellings(answer)
    if ways[0] in gold.spellings:
        return True
    has_calls = question and "(" in question and ("(" in ways[0] or "(" in gold.spellings[0])
    functions = read_question(question).functions if has_calls else {}
    golds = [read(each.tokens, functions) for each in gold.readings] if functions else gold.readings
    is_function = _roles(gold) | functions if "(" in ways[0] else {}
    readings = [read(each, is_function) for each in ways]
    refusal = None
    for expected, found in _equal_meanings(golds, readings, options, question):
        if not keeps_factors_in_order(expected, found, gold.text, question, options):
            continue
        try:
            if question:
                Judge(question, options).check(expected, found)
        except Wrong as reason:
            refusal = refusal or reason
        else:
            return True
    if refusal:
        raise refusal
    if isinstance(readings[0].meaning, Unreadable):
        raise Wrong(str(readings[0].meaning))
    return False


def _roles(gold: Gold) -> dict[str, bool]:
    """Whether its letters are functions. One that it never puts before a bracket is none, so b(h) is a product."""
    tokens, meaning = gold.spellings[0], gold.readings[0].meaning
    bracketed = {token for token, following in pairwise(tokens) if following in ("(", "_", "'")}
    called = [part.name for part in walk(meaning) if part.kind == "call"] if isinstance(meaning, Node) else []
    return dict.fromkeys(set(filter(is_letter, tokens)) - bracketed - {"f"}, False) | dict.fromkeys(called, True)


def _equal_meanings(
    golds: list[Reading], readings: list[Reading], options: Options, question: str
) -> Iterator[tuple[Node, Node]]:
    comparison = Comparison(options)
    for gold in golds:
        for given in readings:
            expected, found = gold.meaning, given.meaning
            if isinstance(expected, Unreadable) or isinstance(found, Unreadable) or not _same_domain(gold, given):
                continue
            if question:
                expected, found = _as_asked(expected, found, options, question)
            if not comparison.same(expected, found):
                names = renamed_parameters(gold, given)
                if not names or not comparison.same(expected, found := renamed(found, names)):
                    continue
            yield expected, found


def _same_domain(gold: Reading, given: Reading) -> bool:
    if gold.domain == given.domain:
        return True
    meanings = [each.meaning for each in (gold, given) if isinstance(each.meaning, Node)]
    defines_sequence = any(each.kind == "named" and "_" in each.parts[0].name for each in meanings)
    return not (gold.domain and given.domain) and (defines_sequence or gold.domain | given.domain <= _USUAL_DOMAINS)


def _asks_for_a_list(question: str) -> bool:
    return "a list" in question or (_LISTING.search(question) is not None and not _ABOUT_INTERVALS.search(question))


def _as_asked(gold: Node, given: Node, options: Options, question: str) -> tuple[Node, Node]:
    """Settles what would be ambiguous without the question: [2, 3] may be a list, and 0.5 a percentage."""
    if gold.kind == "tuple" and gold.name == "[]" and _asks_for_a_list(question.lower()):
        is_bare_or_round = given.kind in ("list", "tuple") and given.name in (",", "()")
        return gold, Node("tuple", given.parts, "[]") if is_bare_or_round else given
    if {gold.kind, given.kind} == {"percent", "number"} and options.percent == "lenient":
        marked, bare = (gold, given) if gold.kind == "percent" else (given, gold)
        if (
            marked.parts[0].kind == "number"
            and marked.parts[0].number == bare.number
            and asks_for_percent(read_question(question))
        ):
            return bare, bare
    return gold, given
