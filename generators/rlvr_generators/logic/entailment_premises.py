"""The statements of Entailment, and two ways to reason from them: in full, and by one premise at a time."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rlvr_generators.uniqueness import Rules


class Statement(NamedTuple):
    form: str
    """In "all", everyone fits some literal, and in "one" the person does. In "some", someone fits every literal.
    In "link", whoever admires someone who fits the first literal fits the second."""
    literals: tuple[int, ...]
    """3 stands for having trait 3, and -3 for lacking it."""
    person: int = 0

    @property
    def shape(self) -> tuple[str, int]:
        return self.form, len(self.literals)

    def negation(self) -> "Statement":
        """Only of a claim."""
        form = {"one": "one", "all": "some", "some": "all"}[self.form]
        return Statement(form, tuple(sorted(-literal for literal in self.literals)), self.person)


SHAPES = {
    ("all", 2): "rules with one condition",
    ("all", 3): "rules with two conditions",
    ("one", 1): "plain facts",
    ("one", 2): 'facts with "or"',
    ("some", 2): "premises about someone",
    ("link", 2): "premises about admiring",
}


class Group(NamedTuple):
    people: int
    traits: int
    admires: Sequence[tuple[int, int]]

    def of(self, person: int, literal: int) -> int:
        return literal + person * self.traits * (1 if literal > 0 else -1)

    def backwards(self) -> "Group":
        return self._replace(admires=[(other, one) for one, other in self.admires])

    def clauses(self, statement: Statement, strangers: int = 0) -> list[list[int]]:
        """Of any form but "some". Rules about everyone also hold for `strangers`, who are numbered after the people."""
        form, literals, person = statement
        if form == "link":
            return [[-self.of(other, literals[0]), self.of(one, literals[1])] for one, other in self.admires]
        people = [person] if form == "one" else range(self.people + strangers)
        return [[self.of(each, literal) for literal in literals] for each in people]


class Prover:
    """Decides what follows from the premises, with any one shape of them left out, or with admiring misread."""

    def __init__(self, group: Group, rules: Rules) -> None:
        self.group, self.rules = group, rules
        self._switches = {shape: rules.new_variable() for shape in SHAPES}
        self._on = list(self._switches.values())
        self._backwards = rules.new_variable()
        self._holding: dict[Statement, int] = {}

    def assume(self, premise: Statement) -> None:
        self.rules.add([[-self._switches[premise.shape], self._holds(premise)]])
        if premise.form == "link":
            self.rules.add([-self._backwards, *clause] for clause in self.group.backwards().clauses(premise))

    def allows(self, statement: Statement) -> bool:
        return self.rules.solvable([*self._on, self._holds(statement)])

    def proves(self, statement: Statement, without: tuple[str, int] | None = None) -> bool:
        on = self._on if without is None else [switch for shape, switch in self._switches.items() if shape != without]
        return self._proves(statement, on)

    def proves_backwards(self, statement: Statement) -> bool:
        others = [switch for (form, _), switch in self._switches.items() if form != "link"]
        return self._proves(statement, [*others, self._backwards])

    def proves_both_ways(self, statement: Statement) -> bool:
        return self._proves(statement, [*self._on, self._backwards])

    def _proves(self, statement: Statement, on: list[int]) -> bool:
        if statement.form == "some":
            return not self.rules.solvable([*on, self._holds(statement.negation())])
        denials = ([-literal for literal in clause] for clause in self.group.clauses(statement))
        return not any(self.rules.solvable(on + denial) for denial in denials)

    def _holds(self, statement: Statement) -> int:
        """A switch that makes the statement true."""
        if statement not in self._holding:
            if statement.form == "some":
                denials = self.group.clauses(statement.negation())
                clauses = [[self.rules.add_clue([-literal] for literal in clause) for clause in denials]]
            else:
                clauses = self.group.clauses(statement)
            self._holding[statement] = self.rules.add_clue(clauses)
        return self._holding[statement]


class Chainer:
    """Denies a claim, and applies one premise at a time in search of a contradiction. It never splits into cases."""

    def __init__(self, group: Group, premises: Sequence[Statement]) -> None:
        witnesses = [premise for premise in premises if premise.form == "some"]
        self._group, self._people = group, range(group.people + len(witnesses))
        self._clauses_with: dict[int, list[list[int]]] = defaultdict(list)
        stated = [group.of(group.people + n, each) for n, some in enumerate(witnesses) for each in some.literals]
        for premise in premises:
            for clause in group.clauses(premise, len(witnesses)) if premise.form != "some" else ():
                stated += clause if len(clause) == 1 else []
                for literal in clause:
                    self._clauses_with[literal].append(clause)
        self._known: set[int] = set()
        self._known = self._following(stated) or set()

    def proves(self, claim: Statement) -> bool:
        if claim.form == "some":
            facts = ([self._group.of(person, literal) for literal in claim.literals] for person in self._people)
            return any(all(self._following([-literal]) is None for literal in both) for both in facts)
        return all(self._following(-literal for literal in clause) is None for clause in self._group.clauses(claim))

    def _following(self, assumed: Iterable[int]) -> set[int] | None:
        """None stands for a contradiction."""
        known, waiting = set(self._known), list(assumed)
        for literal in waiting:
            if -literal in known:
                return None
            if literal not in known:
                known.add(literal)
                for clause in self._clauses_with[-literal]:
                    if len(left := [each for each in clause if -each not in known]) < 2:
                        waiting += left or [-literal]
        return known
