"""What islanders say. A set of worlds is an integer with one bit for each choice of everyone's roles."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from rlvr_generators.strategies.propagation import Constraint, Network

ROLES = ("knave", "knight")


class Claim(NamedTuple):
    person: int
    is_knight: bool


class Compound(NamedTuple):
    connective: str
    left: "Statement"
    right: "Statement"


Statement = Claim | Compound


@cache
def knight_worlds(people: int) -> tuple[int, ...]:
    """For each person, the worlds in which that person is a knight. In world n, person i is one if n has bit i set."""
    return tuple(int(("1" * 2**person + "0" * 2**person) * 2 ** (people - person - 1), 2) for person in range(people))


def all_worlds(people: int) -> int:
    return (1 << (1 << people)) - 1


@cache
def claims_about(people: int) -> list[list[tuple[Claim, int]]]:
    """For each person, the claims of being a knave and of being a knight, with the worlds in which they are true."""
    return [
        [(Claim(person, False), all_worlds(people) ^ knight), (Claim(person, True), knight)]
        for person, knight in enumerate(knight_worlds(people))
    ]


def truth(statement: Statement, knights: Sequence[int], everywhere: int) -> int:
    """The worlds in which it is true. With `everywhere` at 1, this is its truth for one choice of roles."""
    if isinstance(statement, Claim):
        return knights[statement.person] if statement.is_knight else everywhere ^ knights[statement.person]
    connective, left, right = statement
    return connected(connective, truth(left, knights, everywhere), truth(right, knights, everywhere), everywhere)


def connected(connective: str, left: int, right: int, everywhere: int) -> int:
    if connective == "and":
        return left & right
    if connective == "iff":
        return everywhere ^ left ^ right
    return (left if connective == "or" else everywhere ^ left) | right


def mentions(statement: Statement) -> list[int]:
    if isinstance(statement, Claim):
        return [statement.person]
    return mentions(statement.left) + mentions(statement.right)


def after_passes(statements: Sequence[Statement], start: Sequence[int], passes: int, everywhere: int) -> list[int]:
    """In each pass, the speakers in turn get the role that their statement then calls for."""
    knights = list(start)
    for _ in range(passes):
        for speaker, statement in enumerate(statements):
            knights[speaker] = truth(statement, knights, everywhere)
    return knights


def likeliest_first(statements: Sequence[Statement], allowed: Sequence[int]) -> list[int]:
    """Fixes in turn the role that the statements, each taken alone, favour most. Each fits its `allowed` worlds."""
    knights, left = knight_worlds(len(statements)), list(allowed)
    named = [{speaker, *mentions(statement)} for speaker, statement in enumerate(statements)]
    roles: dict[int, int] = {}
    while undecided := [person for person in range(len(knights)) if person not in roles]:
        counts = {person: [1, 1] for person in undecided}
        for worlds, people in zip(left, named, strict=True):
            total = worlds.bit_count()
            for person in people.intersection(undecided) if total else ():
                as_knight = (worlds & knights[person]).bit_count()
                counts[person][0] *= 1 + 1_000 * (total - as_knight)
                counts[person][1] *= 1 + 1_000 * as_knight
        person = max(undecided, key=lambda each: Fraction(max(counts[each]), min(counts[each])))
        roles[person] = int(counts[person][1] > counts[person][0])
        fitting = knights[person] if roles[person] else all_worlds(len(knights)) ^ knights[person]
        left = [worlds & fitting for worlds in left]
    return [roles[person] for person in range(len(knights))]


def network(statements: Sequence[Statement]) -> Network:
    """Its variables are the islanders, whose values are 1 for a knight and 0 for a knave."""
    return Network([0b11] * len(statements), [_constraint(*each, len(statements)) for each in enumerate(statements)])


def _constraint(speaker: int, statement: Statement, islanders: int) -> Constraint:
    """It works on the worlds of only those people whom it concerns, which are far fewer."""
    people = sorted({speaker, *mentions(statement)})
    knights, everywhere = knight_worlds(len(people)), all_worlds(len(people))
    by_person = [knights[people.index(person)] if person in people else 0 for person in range(islanders)]
    allowed = everywhere ^ by_person[speaker] ^ truth(statement, by_person, everywhere)

    def narrow(masks: list[int]) -> list[int]:
        left = allowed
        for mask, knight in zip(masks, knights, strict=True):
            if mask != 0b11:
                left &= knight if mask == 0b10 else ~knight
        return [2 * bool(left & knight) + (left & knight != left) for knight in knights]

    return Constraint(people, narrow, is_exact=True)
