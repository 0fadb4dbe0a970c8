"""First-order entailment over a closed group of people."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.logic.entailment_claims import (
    CASES,
    CLOSED_GROUP,
    DIRECTION,
    ONE_WAY,
    Claim,
    Need,
    draw_claims,
    draw_premises,
    idle_or,
)
from rlvr_generators.logic.entailment_premises import SHAPES, Group, Prover, Statement
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.logic.entailment import STRATEGIES, VERDICTS, Argument
from rlvr_generators.task import Draft, Task
from rlvr_generators.uniqueness import Rules
from rlvr_generators.vocabulary import PEOPLE
from rlvr_generators.wording import joined, listed, numbered
from rlvr_verifiers.general.text import ListOf

_TRAITS = (
    *("brave", "calm", "clever", "famous", "gentle", "honest", "lucky", "patient", "polite", "proud", "quiet"),
    *("rich", "shy", "strong", "tall", "tidy", "wise", "witty", "young", "loyal"),
)
_CLAIMS_TO_NEED_EVERY_KIND, _TRAITS_TO_NEED_CASES, _TRIES = 4, 9, 8
_EASY_TRIES, _PREMISES_TO_SPARE_ONE = 60, 10


@dataclass(frozen=True)
class Entailment(Task):
    """Say of several first-order claims whether the premises make each true, false or undetermined."""

    revision = 2
    example = "verdict, verdict, ..."
    measure_name = "premises"
    partial_credit = "the share of the verdicts that is right from the start, above what needs no case split"
    deliberate_distractors = 'from level 2, one fact with "or" that follows from the other premises'
    levels = LevelTable(
        people=(2, 2, 3, 3, 3, 4, 4, 4, 5, 6),
        traits=(4, 5, 7, 8, 8, 9, 11, 13, 16, 18),
        premises=(4, 6, 16, 18, 20, 23, 30, 37, 46, 56),
        claims=(1, 2, 6, 6, 6, 6, 6, 7, 7, 8),
    )

    people: int = knob("people", low=2, high=10)
    traits: int = knob("traits", low=4, high=len(_TRAITS))
    premises: int = knob("premises", low=3, high=100)
    claims: int = knob("claims to judge", low=1, high=12)

    def generate(self, rng: Rng) -> Draft:
        group, premises, claims = self._argument(rng)
        admires = group.admires if any(premise.form == "link" for premise in premises) else []
        asked, verdicts = [claim.statement for claim in claims], [claim.verdict for claim in claims]
        names, traits = rng.sample(PEOPLE, self.people), ["", *rng.sample(_TRAITS, self.traits)]
        lines = [_spoken(premise, names, traits) for premise in premises]
        lines += [f"{names[one]} admires {names[other]}." for one, other in admires]
        first_split = next((place for place, claim in enumerate(claims) if CASES in claim.needs), 0)
        return Draft(
            question=(
                f'The only people are {joined(names)}. Take the premises as true. "Or" allows both parts to hold, and '
                '"everyone who" does not say that there is such a person. What the premises leave open may be either '
                f"way.\n\nPremises:\n{numbered(rng.shuffled(lines))}\n\n"
                f"Claims:\n{numbered(_spoken(claim, names, traits) for claim in asked)}\n\n"
                "For each claim in order, answer true if it must hold, false if it cannot hold, and unknown otherwise."
            ),
            identity=(self.people, admires, sorted(premises), asked),
            answer=listed(verdicts),
            verifier=ListOf(verdicts),
            measure=len(premises),
            facts=Argument(group, premises, asked),
            credit_floor=max(first_split, 2) / self.claims if CASES in self._needs else 0,
        )

    def strategies(self) -> Sequence[Strategy]:
        return STRATEGIES

    def invariant(self, identity: Any) -> object:
        """A literal is known by the shapes of the statements that hold it, and a person by who admires whom."""
        _, admires, premises, claims = identity
        statements: list[tuple[Any, ...]] = [
            (role, *each) for role, some in enumerate((premises, claims)) for each in some
        ]
        uses: dict[int, list[tuple[int, str, int]]] = {}
        for role, form, literals, _ in sorted(statements, key=lambda each: (*each[:2], len(each[2]))):
            for literal in literals:
                uses.setdefault(literal, []).append((role, form, len(literals)))
        return sorted(
            (
                role,
                form,
                sorted((uses[literal], uses.get(-literal, [])) for literal in literals),
                [sum(pair[side] == person for pair in admires) for side in (0, 1) if form == "one"],
                sum(other[1] == form == "one" and other[3] == person for other in statements),
            )
            for role, form, literals, person in statements
        )

    def disguise(self, identity: Any, rng: Rng) -> object:
        people, admires, premises, claims = identity
        who = rng.shuffled(range(people))
        new = [0, *(rng.choice((trait, -trait)) for trait in rng.shuffled(range(1, len(_TRAITS) + 1)))]

        def renamed(statement: Statement) -> Statement:
            literals = tuple(new[literal] if literal > 0 else -new[-literal] for literal in statement.literals)
            return Statement(statement.form, literals, who[statement.person] if statement.form == "one" else 0)

        admires = [(who[one], who[other]) for one, other in admires]
        return people, admires, rng.shuffled(map(renamed, premises)), rng.shuffled(map(renamed, claims))

    @property
    def _needs(self) -> set[Need]:
        """What the claims together should need."""
        if self.claims < _CLAIMS_TO_NEED_EVERY_KIND:
            return set()
        shapes = {*SHAPES, DIRECTION, ONE_WAY} if self.people > 2 else {shape for shape in SHAPES if shape[0] != "link"}
        return shapes | {CASES, CLOSED_GROUP} if self.traits >= _TRAITS_TO_NEED_CASES else shapes

    def _argument(self, rng: Rng) -> tuple[Group, list[Statement], list[Claim]]:
        """The first whose claims need all that they should, or else the best of a few."""
        needs, found = self._needs, []
        spares_one = bool(needs) and self.premises >= _PREMISES_TO_SPARE_ONE
        drawn = ([rng.choice(VERDICTS) for _ in range(self.claims)] for _ in self.attempts())
        verdicts = next(each for each in drawn if not needs or 0 < 2 * each.count("unknown") <= self.claims)
        for attempt in self.attempts(100):
            pairs = (rng.sample(range(self.people), 2) for _ in range(self.people))
            admires = sorted({frozenset((a, b)): (a, b) for a, b in pairs}.values())  # No two admire each other.
            group = Group(self.people, self.traits, admires)
            with Rules(self.people * self.traits) as rules:
                prover = Prover(group, rules)
                premises = draw_premises(rng, prover, self.premises - spares_one)
                claims = draw_claims(rng, prover, premises, verdicts, self.claims * (3 if needs else 1))
                if spares_one and (spare := idle_or(rng, prover, claims)) and spare not in premises:
                    premises.insert(rng.below(len(premises) + 1), spare)
            if len(claims) == self.claims:
                missing = needs.difference(*(claim.needs for claim in claims))
                is_skewed = sorted(claim.verdict for claim in claims) != sorted(verdicts)
                found.append((len(missing) + (CASES in missing) + 3 * is_skewed, attempt, group, premises, claims))
            if found and (not found[-1][0] or attempt >= (_TRIES if needs else _EASY_TRIES)):
                break
        return min(found)[2:]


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
