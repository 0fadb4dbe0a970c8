"""Following a chain of facts while part of each fact, or of the question, goes unread."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.omission import omissions
from rlvr_generators.wording import listed

PER_PASSAGE = 4
_GUESSING = "the last third of the document, and guess what it says"
_GUESSING_A_QUARTER = "the second quarter of the document, and guess what it says"
Fact = tuple[str, str, str, bool]
"""Whose relation it is, the relation, who holds it, and whether that is so or was only hoped for."""


class Document(NamedTuple):
    facts: Sequence[Fact]
    start: str
    relations: Sequence[str]
    """In the order in which they are followed."""


def strategies() -> list[Strategy]:
    return [
        *omissions(
            _follow,
            "that a hope came to nothing",
            "the relations",
            "who is whose",
            "the person named",
            "the order of the hops",
            "the order of the hops, and sort them",
            "the first hop",
            "the last hop",
            "all hops but the first",
            "the second half of the document",
            "the last third of the document",
            _GUESSING,
            _GUESSING_A_QUARTER,
        ),
        Strategy("the commonest holder of the last relation", "surface", _commonest),
    ]


def _follow(document: Document, ignored: str, rng: Rng) -> str:
    facts, person, relations = document
    relations = {
        "the order of the hops": relations[::-1],
        "the order of the hops, and sort them": sorted(relations),
        "the first hop": relations[1:],
        "the last hop": relations[:-1],
        "all hops but the first": relations[:1],
    }.get(ignored, relations)
    if ignored == "the person named":
        person = rng.choice(facts)[0]
    if ignored == "the second half of the document":
        facts = facts[: len(facts) // 2]
    if ignored in ("the last third of the document", _GUESSING):
        facts = facts[: 2 * len(facts) // 3]
    unread = range(len(facts) // 4, len(facts) // 2) if ignored == _GUESSING_A_QUARTER else range(0)
    read = [(at, fact) for at, fact in enumerate(facts) if at not in unread]
    cited = set()
    for wanted in relations:
        leads = [
            (at, other if one == person else one)
            for at, (one, relation, other, is_so) in read
            if one == person or (other == person and ignored == "who is whose")
            if relation == wanted or ignored == "the relations"
            if is_so or ignored == "that a hope came to nothing"
        ]
        if leads:
            at, person = rng.choice(leads)
            cited.add(at // PER_PASSAGE + 1)
        elif ignored in (_GUESSING, _GUESSING_A_QUARTER):
            person = _guess_a_holder([fact for _, fact in read], wanted, rng)
        else:
            break
    return f"{person}; {listed(sorted(cited))}"


def _guess_a_holder(facts: Sequence[Fact], wanted: str, rng: Rng) -> str:
    """Nobody holds a relation twice, so it is someone who is not known to hold it."""
    people = {one for one, *_ in facts}
    taken = {other for _, relation, other, is_so in facts if is_so and relation == wanted}
    return rng.choice(sorted(people - taken or people))


def _commonest(document: Document, _: Rng) -> str:
    holders = Counter(other for _, relation, other, _ in document.facts if relation == document.relations[-1])
    return holders.most_common(1)[0][0]
