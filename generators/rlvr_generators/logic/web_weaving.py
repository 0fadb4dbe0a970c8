"""Build a web of lies in which no mistake is forgotten.

A few people are live at any time. Each new person speaks of live people, and takes the place of one whose role decides
the statement. So a wrong role anywhere leaves a wrong role among those who are live at the end, and they are asked for.

A world is a choice of roles for the known and the supposed people, and a set of worlds has one bit for each.
"""

from collections.abc import Sequence

from rlvr_generators.logic.dealing import dealt
from rlvr_generators.logic.knights_statements import all_worlds, knight_worlds
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.logic.web_of_lies import Statement

_COUNTS = ("exactly", "at least", "at most")
_ONE_PERSON = "one person"
_DEEP_COUNTS = (*_COUNTS, *["exactly"] * 4)
"""A bound hints at the roles of its group, which guides a guess. An exact count hardly does."""
SUPPOSED_TO_RESIST_GUESSES = 3
_PICKY_TRIES = 40


class _Loom:
    def __init__(self, rng: Rng, known: int, supposed: int, group: int) -> None:
        self.rng, self.known, self.roots, self.group = rng, known, known + supposed, group
        self.everywhere, self.world = all_worlds(self.roots), rng.below(1 << self.roots)
        self.honest_in = list(knight_worlds(self.roots))
        self.counts = _DEEP_COUNTS if supposed >= SUPPOSED_TO_RESIST_GUESSES else _COUNTS

    def is_honest(self, person: int) -> bool:
        return bool(self.honest_in[person] >> self.world & 1)

    def true_in(self, statement: Statement) -> int:
        by_count = [self.everywhere]
        for person in statement.about:
            honest = self.honest_in[person]
            by_count = [
                same & ~honest | fewer & honest for same, fewer in zip([*by_count, 0], [0, *by_count], strict=True)
            ]
        return sum([worlds for count, worlds in enumerate(by_count) if statement.holds(count)])

    def new_speaker(self, kind: str, live: Sequence[int]) -> tuple[Statement, int]:
        """A statement, and the first person who decides it.

        It is the one of a few that splits the worlds most evenly, so that wrong starts do not all lead to one end.
        """
        most = min(self.group, len(live))
        options: list[tuple[int, Statement, int]] = []
        while len(options) < (1 if kind == _ONE_PERSON or self.roots == 1 else 4):
            size = 1 if kind == _ONE_PERSON or most == 1 else self.rng.between(2, most)
            statement = _statement(self.rng, len(self.honest_in), [live[0], *self.rng.sample(live[1:], size - 1)], kind)
            count = sum(map(self.is_honest, statement.about))
            for other in live[:1] if live[0] < self.known else statement.about:  # A known role must count.
                if statement.holds(count + 1 - 2 * self.is_honest(other)) != statement.holds(count):
                    options.append((self.true_in(statement), statement, other))
                    break
        worlds, statement, deciding = min(options, key=lambda each: abs(2 * each[0].bit_count() - (1 << self.roots)))
        self.honest_in.append(worlds)
        return statement, deciding

    def closing(self, early: range) -> list[Statement]:
        """Statements that leave one case of the supposed people's roles. If they can, they name only `early` people."""
        people, cases = len(self.honest_in), self.everywhere
        for person in range(self.known):
            cases &= self.honest_in[person] if self.is_honest(person) else ~self.honest_in[person]
        closing, most, misses = [], min(self.group, people - 1), 0
        while cases.bit_count() > 1:
            is_picky = misses < _PICKY_TRIES and len(early) > most
            size = most if is_picky else self.rng.between(1, most)
            candidates = self.rng.shuffled(early if is_picky else range(people))
            statement = _statement(self.rng, 0, candidates[:size], self.rng.choice(self.counts))
            true_in, count = self.true_in(statement), cases.bit_count()
            misses += 1
            for speaker in candidates[size:]:
                if self.is_honest(speaker) != true_in >> self.world & 1:
                    continue
                left = cases & ~(self.honest_in[speaker] ^ true_in)
                if 0.4 <= left.bit_count() / count <= 0.67 if is_picky else left != cases:
                    closing.append(statement._replace(speaker=speaker))
                    cases, misses = left, 0
                    break
        return closing


def woven(
    rng: Rng, people: int, known: int, supposed: int, asked: int, group: int
) -> tuple[list[bool], list[Statement], list[int]]:
    """Everyone's role, the statements, and whom to ask for. The known people come first, and then the supposed."""
    loom, statements, roots = _Loom(rng, known, supposed, group), list[Statement](), known + supposed
    # The statements that settle the supposed people would settle the known ones too, so those join in after them.
    waiting = list(range(known if supposed else 0))
    live, late = list(range(len(waiting), roots)), max(roots, people - 2 * known)
    # Those who are asked for make every kind of statement, so that none can be ignored.
    kinds = dealt(rng, (*loom.counts, _ONE_PERSON), people - roots - asked) + dealt(rng, (*_COUNTS, _ONE_PERSON), asked)
    for person, kind in enumerate(kinds, roots):
        if waiting and person >= late and (live[0] >= known or people - person <= len(waiting)):
            live.insert(0, waiting.pop())
        statement, deciding = loom.new_speaker(kind, live)
        if len(live) + len(waiting) >= max(asked, roots) or deciding < known < len(live):
            live.remove(deciding)
        live.append(person)
        statements.append(statement)
    statements = [_either_way(rng, statement) for statement in statements + loom.closing(range(roots, late))]
    candidates = sorted(range(known, people), key=lambda person: (person in live, person))
    return list(map(loom.is_honest, range(people))), statements, sorted(candidates[-asked:])


def _statement(rng: Rng, speaker: int, about: Sequence[int], kind: str) -> Statement:
    how = kind if len(about) > 1 else "exactly"
    if how == "exactly" and len(about) > 1:  # "Exactly none" and "exactly all" are nearly always false.
        return Statement(speaker, sorted(about), how, rng.between(1, len(about) - 1))
    return Statement(speaker, sorted(about), how, rng.between(how == "at least", len(about) - (how == "at most")))


def _either_way(rng: Rng, statement: Statement) -> Statement:
    if len(statement.about) == 1 and rng.chance(0.4):
        return statement._replace(speaker=statement.about[0], about=[statement.speaker])
    return statement
