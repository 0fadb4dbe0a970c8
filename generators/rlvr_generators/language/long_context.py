"""Multi-hop questions on a long document, as in LongRLVR."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import cycle, islice
from typing import Any

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.language import long_context as cheap
from rlvr_generators.strategies.language.long_context import PER_PASSAGE, Document, Fact
from rlvr_generators.task import Draft, Task
from rlvr_generators.vocabulary import invented_words
from rlvr_generators.wording import joined, listed, wording_rng
from rlvr_verifiers.rules.language.long_context import LongContextChecker

_RELATIONS = ("mentor", "rival", "landlord", "doctor")
_OPENING = f"Read these passages. Nobody has more than one {joined(_RELATIONS, 'or')}."
_UNSTATED = -1
_HALF_CITED = 1 / 3
"""The credit for citing half of the chain, and nothing else."""
_PEOPLE_IN_THE_INVARIANT = 6
Links = dict[str, tuple[list[int], list[int]]]
"""For each relation and by person, who holds it and who only hoped to."""


@dataclass(frozen=True)
class LongContext(Task):
    """Follow a chain of facts through a long document of look-alike facts, and cite the passages."""

    revision = 2
    grows_by = "length"
    example = "Name; N, N, ..."
    measure_name = "passages times hops"
    partial_credit = "half the F1 of the cited passages, above what citing half of them earns"
    deliberate_distractors = "the facts off the chain, which are made like those on it, and a near miss for each fact"
    levels = LevelTable(passages=(2, 6, 30, 36, 48, 64, 100, 180, 320, 600), hops=(1, 2, 7, 7, 7, 8, 9, 10, 11, 12))

    passages: int = knob("passages of four sentences; about 50 tokens each", low=2, high=10_000)
    hops: int = knob("facts in the chain", low=1, high=50)

    def implied_knobs(self, given: Mapping[str, Any]) -> dict[str, Any]:
        return {"hops": min(self.hops, given.get("passages", self.passages))}

    def validate(self) -> None:
        if self.hops > self.passages:
            raise ValueError(f"hops must be at most passages ({self.passages})")

    def generate(self, rng: Rng) -> Draft:
        count = PER_PASSAGE * self.passages
        relations = rng.sample(_RELATIONS, min(len(_RELATIONS), max(2 + self.passages // 60, min(3, self.hops))))
        people = max(6, 2 * self.hops, -(-count // (2 * len(relations))))
        links = {relation: _ring(rng, people) for relation in relations}
        # The chain is chosen after the facts, so that nothing marks those on it.
        chain, asked = [0], list[str]()
        for _ in range(self.hops):
            onward = [relation for relation in relations if links[relation][0][chain[-1]] not in chain]
            # Each relation has its turn before any has a second, so that few orders of the hops are alike.
            unasked = [relation for relation in onward if relation not in asked]
            asked.append(rng.choice(unasked or onward or relations))
            chain.append(links[asked[-1]][0][chain[-1]])
        if len(asked) > 2 and asked == asked[::-1]:  # Then the order of the hops would not matter.
            asked[-1] = rng.choice([relation for relation in relations if relation != asked[0]])
            chain[-1] = links[asked[-1]][0][chain[-2]]
        needed, surplus = set(zip(asked, chain, strict=False)), 2 * len(relations) * people - count
        while surplus:
            relation, is_hope, person = rng.choice(relations), rng.below(2), rng.below(people)
            if links[relation][is_hope][person] != _UNSTATED and (is_hope or (relation, person) not in needed):
                links[relation][is_hope][person] = _UNSTATED
                surplus -= 1
        return self._worded((links, 0, asked), chain)

    def _worded(self, identity: tuple[Links, int, list[str]], chain: list[int]) -> Draft:
        (links, _, asked), words = identity, wording_rng(identity)
        names = [name.capitalize() for name in invented_words(words, len(links[asked[0]][0]))]
        facts = [
            (name, relation, names[other], is_so)
            for relation in sorted(links)
            for is_so, holders in zip((True, False), links[relation], strict=True)
            for name, other in zip(names, holders, strict=True)
            if other != _UNSTATED
        ]
        route = [names[person] for person in chain]
        for _ in self.attempts():  # Each third of the document holds part of a chain that is long enough.
            facts = words.shuffled(facts)
            sources = [facts.index((route[hop], relation, route[hop + 1], True)) for hop, relation in enumerate(asked)]
            if self.hops < 3 or len({3 * at // len(facts) for at in sources}) == 3:
                break
        sentences = _sentences(facts)
        passages = map(" ".join, zip(*(sentences[at::PER_PASSAGE] for at in range(PER_PASSAGE)), strict=True))
        document = "\n".join([f"[{number}] {passage}" for number, passage in enumerate(passages, 1)])
        cited = sorted({at // PER_PASSAGE + 1 for at in sources})
        wanted = "".join([f"the {relation} of " for relation in reversed(asked)])
        return Draft(
            question=(
                f"{_OPENING}\n\n{document}\n\n"
                f"Who is {wanted}{route[0]}? Answer with the name, and then the numbers of the passages that show "
                "it. Only the name has to be right."
            ),
            identity=identity,
            answer=f"{route[-1]}; {listed(cited)}",
            verifier=LongContextChecker(route[-1], cited),
            measure=self.passages * self.hops,
            worked_steps=[f"Passage {at // PER_PASSAGE + 1}: {sentences[at]}" for at in sources],
            facts=Document(facts, route[0], asked),
            credit_floor=_HALF_CITED if self.hops > 2 else 0,
        )

    def invariant(self, identity: Any) -> object:
        """The facts near the person named, with people and relations numbered as they are met."""
        links, start, asked = identity
        relations = list(dict.fromkeys(asked))
        if len(links) == len(relations) + 1:  # Of several relations that are not asked about, none comes first.
            relations += [relation for relation in links if relation not in relations]
        rows = [holders for relation in relations for holders in links[relation]]
        met, numbers, seen = [start], {_UNSTATED: _UNSTATED, start: 0}, []
        for person in islice(met, _PEOPLE_IN_THE_INVARIANT):
            for holders in rows:
                if (holder := holders[person]) not in numbers:
                    numbers[holder] = len(met)
                    met.append(holder)
                seen.append(numbers[holder])
        return [relations.index(relation) for relation in asked], seen, [row.count(_UNSTATED) for row in rows]

    def disguise(self, identity: Any, rng: Rng) -> object:
        links, start, asked = identity
        old = rng.shuffled(range(len(links[asked[0]][0])))
        new = {person: number for number, person in enumerate(old)} | {_UNSTATED: _UNSTATED}
        renamed = dict(zip(_RELATIONS, rng.shuffled(_RELATIONS), strict=True))
        moved = {renamed[name]: [[new[row[person]] for person in old] for row in rows] for name, rows in links.items()}
        return moved, new[start], [renamed[relation] for relation in asked]

    def strategies(self) -> Sequence[Strategy]:
        return cheap.strategies()


def _ring(rng: Rng, people: int) -> tuple[list[int], list[int]]:
    """Everyone holds the relation once, so two chains never merge, and a wrong turn never ends in the right name."""
    ring, gap = rng.shuffled(range(people)), rng.between(2, people - 1)
    holders, hopers = [0] * people, [0] * people
    for at, person in enumerate(ring):
        holders[person], hopers[person] = ring[at - 1], ring[at - gap]
    return holders, hopers


def _sentences(facts: Sequence[Fact]) -> list[str]:
    """The facts come in a random order, so the forms can simply take turns."""
    sentences, forms = [], cycle(range(3))
    for one, relation, other, is_so in facts:
        if not is_so:
            sentences.append(f"{other} once hoped to become the {relation} of {one}, but never did.")
        elif (form := next(forms)) == 0:
            sentences.append(f"The {relation} of {one} is {other}.")
        elif form == 1:
            sentences.append(f"{other} is the {relation} of {one}.")
        else:
            sentences.append(f"{one}'s {relation} is {other}.")
    return sentences
