"""First-order entailment over a closed group of people."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

from rlvr_generators.identity import unlabelled
from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.task import Draft, Task
from rlvr_generators.uniqueness import Rules
from rlvr_generators.vocabulary import PEOPLE
from rlvr_generators.wording import joined, listed, numbered
from rlvr_verifiers.general.text import ListOf

Literals = tuple[int, ...]
"""3 stands for having trait 3, and -3 for lacking it."""
_TRAITS = (
    *("brave", "calm", "clever", "famous", "gentle", "honest", "lucky", "patient", "polite", "proud", "quiet"),
    *("rich", "shy", "strong", "tall", "tidy", "wise", "witty", "young", "loyal"),
)


class Statement(NamedTuple):
    form: str
    """In "all", everyone fits some literal, and in "one" the person does. In "some", someone fits every literal.
    In "link", whoever admires someone who fits the first literal fits the second."""
    literals: Literals
    person: int = 0


@dataclass(frozen=True)
class Entailment(Task):
    """Say of several first-order claims whether the premises make each true, false or undetermined."""

    example = "verdict, verdict, ..."
    measure_name = "premises"
    partial_credit = "the share of the verdicts that is right from the start"
    levels = LevelTable(
        people=(2, 2, 3, 3, 3, 4, 4, 5, 6, 7),
        traits=(4, 5, 5, 6, 8, 9, 11, 13, 16, 20),
        premises=(4, 6, 8, 11, 15, 20, 26, 33, 42, 56),
        claims=(1, 2, 3, 3, 4, 4, 5, 5, 6, 7),
    )

    people: int = knob("people", low=2, high=10)
    traits: int = knob("traits", low=4, high=len(_TRAITS))
    premises: int = knob("premises", low=3, high=100)
    claims: int = knob("claims to judge", low=1, high=12)

    def generate(self, rng: Rng) -> Draft:
        wanted = [rng.choice(("true", "false", "unknown")) for _ in range(self.claims)]
        for _ in self.attempts():
            admires = sorted({(a, b) for a, b in (rng.sample(range(self.people), 2) for _ in range(self.people))})
            premises = self._premises(rng, admires)
            if claims := self._claims(rng, premises, admires, wanted):
                break
        admires = admires if any(premise.form == "link" for premise in premises) else []
        facts = [((rank, s), list(map(abs, s.literals))) for rank, s in [*product([-1], premises), *enumerate(claims)]]
        identity = (self.people, admires, unlabelled(self.traits + 1, facts, _key))
        names, traits = rng.sample(PEOPLE, self.people), ["", *rng.sample(_TRAITS, self.traits)]
        lines = [_spoken(premise, names, traits) for premise in premises]
        lines += [f"{names[one]} admires {names[other]}." for one, other in admires]
        return Draft(
            question=(
                f'The only people are {joined(names)}. Take the premises as true. "Or" allows both parts to hold, and '
                '"everyone who" does not say that there is such a person. What the premises leave open may be either '
                f"way.\n\nPremises:\n{numbered(rng.shuffled(lines))}\n\n"
                f"Claims:\n{numbered(_spoken(claim, names, traits) for claim in claims)}\n\n"
                "For each claim in order, answer true if it must hold, false if it cannot hold, and unknown otherwise."
            ),
            identity=identity,
            answer=listed(wanted),
            verifier=ListOf(wanted),
            measure=len(premises),
        )

    def _statement(self, rng: Rng, form: str, length: int) -> Statement:
        literals = [rng.choice((trait, -trait)) for trait in rng.sample(range(1, self.traits + 1), length)]
        ordered = literals if form == "link" else sorted(literals)
        return Statement(form, tuple(ordered), rng.below(self.people) if form == "one" else 0)

    def _premises(self, rng: Rng, admires: list[tuple[int, int]]) -> list[Statement]:
        """Each is kept only if it says something new, and leaves the premises consistent."""
        shapes = (("all", 2), ("all", 3), ("one", 1), ("one", 2), ("some", 2), ("link", 2))
        premises: list[Statement] = []
        with Rules(self.people * self.traits) as rules:
            for _ in range(6 * self.premises):
                premise = self._statement(rng, *rng.weighted(shapes, (5, self.traits // 3, 3, 1, 1, self.people > 2)))
                holds, fails = self._switches(rules, premise, admires)
                if rules.solvable([holds]) and rules.solvable([fails]):
                    rules.settle(holds)
                    premises.append(premise)
                    if len(premises) == self.premises:
                        break
        return premises

    def _claims(
        self, rng: Rng, premises: list[Statement], admires: list[tuple[int, int]], wanted: list[str]
    ) -> list[Statement]:
        """Empty if the premises do not yield the wanted verdicts. No claim repeats the traits of one premise."""
        claims: list[Statement] = []
        used = {frozenset(map(abs, premise.literals)) for premise in premises}
        stated = {(premise.person, abs(premise.literals[0])) for premise in premises if len(premise.literals) == 1}
        with Rules(self.people * self.traits) as rules:
            rules.add([[self._switches(rules, premise, admires)[0]] for premise in premises])
            for verdict in wanted:
                # Every form can have every verdict, so that the form gives nothing away.
                shape = rng.choice((("one", 1), ("one", 1), ("all", 2), ("some", 2)))
                for _ in range(40):
                    claim = self._statement(rng, *shape)
                    key = (
                        frozenset(map(abs, claim.literals)) if shape[1] > 1 else (claim.person, abs(claim.literals[0]))
                    )
                    if key not in used and key not in stated:
                        holds, fails = (rules.solvable([switch]) for switch in self._switches(rules, claim, admires))
                        if verdict == ("unknown" if holds and fails else "true" if holds else "false"):
                            claims.append(claim)
                            used.add(key) if isinstance(key, frozenset) else stated.add(key)
                            break
                else:
                    return []
        return claims

    def _switches(self, rules: Rules, statement: Statement, admires: list[tuple[int, int]]) -> tuple[int, int]:
        """One that makes the statement true, and one that makes it false."""

        def of(person: int, literal: int) -> int:
            return literal + person * self.traits * (1 if literal > 0 else -1)

        form, literals, person = statement
        if form == "link":
            clauses = [[-of(other, literals[0]), of(one, literals[1])] for one, other in admires]
        else:
            sign, people = -1 if form == "some" else 1, [person] if form == "one" else range(self.people)
            clauses = [[sign * of(each, literal) for literal in literals] for each in people]
        every = rules.add_clue(clauses)
        not_every = rules.add_clue([[rules.add_clue([-literal] for literal in clause) for clause in clauses]])
        return (not_every, every) if form == "some" else (every, not_every)


def _key(fact: tuple[int, Statement], labels: Sequence[str]) -> str:
    rank, (form, literals, person) = fact
    parts = ["-+"[literal > 0] + labels[abs(literal)] for literal in literals]
    return f"{rank} {form} {person} {parts if form == 'link' else sorted(parts)}"


def _spoken(statement: Statement, names: Sequence[str], traits: Sequence[str]) -> str:
    form, literals, person = statement

    def words(some: Iterable[int], link: str = " and ") -> str:
        return link.join("not " * (literal < 0) + traits[abs(literal)] for literal in some)

    if form == "one":
        return f"{names[person]} is {words(literals, ' or is ')}."
    if form == "some":
        return f"Someone is {words(literals, ' and is ')}."
    if form == "link":
        return f"Everyone who admires someone who is {words(literals[:1])} is {words(literals[1:])}."
    return f"Everyone who is {words((-each for each in literals[:-1]), ' and is ')} is {words(literals[-1:])}."
