"""Draw premises for Entailment, and claims whose proofs need every kind of them."""

from collections.abc import Sequence
from functools import cache
from itertools import combinations, product
from typing import NamedTuple

from rlvr_generators.logic.dealing import dealt
from rlvr_generators.logic.entailment_premises import SHAPES, Chainer, Group, Prover, Statement
from rlvr_generators.rng import Rng

CASES, CLOSED_GROUP = ("cases", 0), ("closed group", 0)
DIRECTION, ONE_WAY = ("who admires whom", 0), ("admiring is not mutual", 0)
Need = tuple[str, int]
"""A shape of premise, or one of the four above."""


class Claim(NamedTuple):
    statement: Statement
    verdict: str
    needs: frozenset[Need] = frozenset()
    """What its verdict cannot be reached without."""


def _statement(rng: Rng, group: Group, form: str, length: int) -> Statement:
    literals = [rng.choice((trait, -trait)) for trait in rng.sample(range(1, group.traits + 1), length)]
    ordered = literals if form == "link" else sorted(literals)
    return Statement(form, tuple(ordered), rng.below(group.people) if form == "one" else 0)


def draw_premises(rng: Rng, prover: Prover, count: int) -> list[Statement]:
    """Each is kept only if it says something new, and leaves the premises consistent."""
    group, premises = prover.group, list[Statement]()
    deck = [shape for shape in SHAPES if shape[0] != "link" or group.people > 2]
    deck += [("all", 2), ("one", 1), *[("all", 3)] * max(0, min(group.traits, 12) - 6)]
    used_up = set[Need]()
    for shape in sorted(dealt(rng, deck, count), key=list(SHAPES).index):
        for tries_left in reversed(range(0 if shape in used_up else 20)):
            premise = _statement(rng, group, *shape)
            if (tries_left < 5 or _applies(prover, premise)) and prover.allows(premise) and not prover.proves(premise):
                prover.assume(premise)
                premises.append(premise)
                break
        else:
            used_up.add(shape)
    return rng.shuffled(premises)


def _applies(prover: Prover, premise: Statement) -> bool:
    """A premise about admiring, or a fact with "or", seldom leads anywhere unless a part of it is already decided."""
    if premise.form == "link":
        return any(prover.proves(Statement("one", premise.literals[:1], other)) for _, other in prover.group.admires)
    if premise.shape == ("one", 2):
        return any(prover.proves(Statement("one", (-literal,), premise.person)) for literal in premise.literals)
    return True


def _topic(statement: Statement) -> tuple[int, ...]:
    traits = sorted(map(abs, statement.literals))
    return tuple(traits) if len(traits) > 1 else (-statement.person, *traits)


@cache
def _possible_claims(people: int, traits: int) -> list[list[Statement]]:
    """By form."""
    literals = [literal for literal in range(-traits, traits + 1) if literal]
    pairs = [pair for pair in combinations(literals, 2) if sum(pair)]
    facts = [Statement("one", (literal,), person) for literal, person in product(literals, range(people))]
    return [facts, *([Statement(form, pair) for pair in pairs] for form in ("all", "some"))]


def _candidates(rng: Rng, group: Group, count: int) -> list[Statement]:
    """At most `count` different claims, of which up to half are about one person."""
    forms = zip(_possible_claims(group.people, group.traits), (count // 2, count // 4, count // 4), strict=True)
    return rng.shuffled([claim for claims, most in forms for claim in rng.sample(claims, min(most, len(claims)))])


def _open_unless_mutual(rng: Rng, prover: Prover, premises: Sequence[Statement]) -> Statement | None:
    """A claim that the premises leave open, but would decide if admiring went both ways."""
    links, used = [each for each in premises if each.form == "link"], set(map(_topic, premises))
    facts = [
        Statement("one", (rng.choice((literal, -literal)),), pair[side])
        for link, pair in product(links, prover.group.admires)
        for side, literal in enumerate(link.literals)
    ]
    for claim in rng.shuffled(facts):
        sides = (claim, claim.negation())
        if (
            _topic(claim) not in used
            and any(map(prover.proves_both_ways, sides))
            and not any(map(prover.proves, sides))
        ):
            return claim
    return None


def idle_or(rng: Rng, prover: Prover, claims: Sequence[Claim]) -> Statement | None:
    """A fact with "or" that already follows, and would decide an open claim if its parts excluded each other."""
    traits = prover.group.traits
    for (form, literals, person), verdict, _ in claims:
        if form == "one" and verdict == "unknown":
            for known in rng.shuffled([*range(-traits, 0), *range(1, traits + 1)]):
                if prover.proves(Statement("one", (known,), person)):
                    return Statement("one", tuple(sorted((known, rng.choice((1, -1)) * literals[0]))), person)
    return None


def draw_claims(
    rng: Rng, prover: Prover, premises: Sequence[Statement], verdicts: Sequence[str], pool: int
) -> list[Claim]:
    """They have the verdicts, as far as the premises yield them. None is about the same traits as another or a premise.

    Of `pool` statements that follow, it takes those that need the most. One is claimed as it is, or else denied.
    """
    group, used = prover.group, set(map(_topic, premises))
    chainer, shapes = Chainer(group, premises), sorted({premise.shape for premise in premises})
    following: dict[Statement, frozenset[Need]] = {}
    undecided: list[Statement] = []
    for statement in _candidates(rng, group, 20 + 8 * pool):
        if _topic(statement) in used:
            continue
        if prover.proves(statement):
            needs = [shape for shape in shapes if not prover.proves(statement, without=shape)]
            if statement.form == "all" and any(form != "all" for form, _ in needs):
                needs.append(CLOSED_GROUP)  # Only the rules about everyone would say anything of a stranger.
            if ("link", 2) in needs and (
                not prover.proves_backwards(statement) or prover.proves_backwards(statement.negation())
            ):
                needs.append(DIRECTION)
            following[statement] = frozenset(needs if chainer.proves(statement) else [*needs, CASES])
        elif len(undecided) < 3 * len(verdicts) and prover.allows(statement):
            undecided.append(statement)
        if len(following) >= pool and len(undecided) >= len(verdicts):
            break
    claims, covered, wanted = [], set[Need](), list(verdicts)
    if "unknown" in wanted and (trap := _open_unless_mutual(rng, prover, premises)):
        wanted.remove("unknown")
        claims.append(Claim(trap, "unknown", frozenset([ONE_WAY])))
        used.add(_topic(trap))
    for verdict in wanted:
        open_ones, decided = ([each for each in some if _topic(each) not in used] for some in (undecided, following))
        if open_ones and (verdict == "unknown" or not decided):
            # Its form is that of a statement that follows, or of its denial, so that the form gives nothing away.
            length = len(rng.choice(decided or open_ones).literals)
            claims.append(Claim(min(open_ones, key=lambda each: len(each.literals) != length), "unknown"))
        elif decided:
            best = max(decided, key=lambda each: 2 * len(following[each] - covered) + 3 * (CASES in following[each]))
            covered |= following[best]
            verdict = rng.choice(("true", "false")) if verdict == "unknown" else verdict
            claims.append(Claim(best if verdict == "true" else best.negation(), verdict, following[best]))
        else:
            break
        used.add(_topic(claims[-1].statement))
    return rng.shuffled(claims)
