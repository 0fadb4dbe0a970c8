"""Tell ranges, scores and dates from the subtractions and divisions that they look like."""

from rlvr_verifiers.math.nodes import Node, Rational, unsigned, walk


def may_be_span(node: Node) -> bool:
    """Whether it is only numbers between dashes or slashes. Two such answers are compared number by number."""
    return node.name in ("dashed", "slashed")


def is_span(node: Node, is_gold: bool) -> bool:
    """Whether it cannot be meant as arithmetic. A gold of 12-5 may be, but one of 5-12 is a range."""
    if not may_be_span(node):
        return False
    terms = [unsigned(part) for part in walk(node) if part.kind == "number"]
    if _is_date(terms) or (_is_year(terms[0]) and terms[0] < terms[1] and _is_year(terms[1])):
        return True
    return is_gold and (len(terms) > 2 or terms[0] <= terms[1] or _is_year(terms[0]))


def _is_year(term: Rational) -> bool:
    return term.denominator == 1 and 1000 <= term <= 2200


def _is_date(terms: list[Rational]) -> bool:
    if len(terms) != 3:
        return False
    year, *others = terms if _is_year(terms[0]) else terms[::-1]
    return _is_year(year) and 1 <= min(others) <= 12 and max(others) <= 31
