"""Multi-hop questions over an invented corpus."""

from dataclasses import dataclass
from typing import NamedTuple

from rlvr_generators.agents.tokens import Tokens
from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.task import Draft, Task
from rlvr_verifiers.agents.lookups import Lookup


class _Relation(NamedTuple):
    asked: str
    target: str
    sentences: tuple[str, str]


_RELATIONS = {
    "scholar": (
        _Relation("birthplace", "town", ("{} was born in {}.", "{1} is where {0} came into the world.")),
        _Relation("employer", "guild", ("{} works for {}.", "{1} pays the wages of {0}.")),
        _Relation("teacher", "scholar", ("{} studied under {}.", "{1} taught {0}.")),
    ),
    "town": (
        _Relation("mayor", "scholar", ("{} is governed by {}.", "{1} holds the highest office of {0}.")),
        _Relation("overlord", "town", ("{} pays tribute to {}.", "{1} receives the tribute of {0}.")),
        _Relation("ferry", "ship", ("{} is served by {}.", "{1} carries travellers to and from {0}.")),
    ),
    "guild": (
        _Relation("founder", "scholar", ("{} was set up by {}.", "{1} started {0}.")),
        _Relation("seat", "town", ("{} has its hall in {}.", "{1} is where {0} is based.")),
        _Relation("flagship", "ship", ("{} leads its fleet with {}.", "{1} is the chief vessel of {0}.")),
    ),
    "ship": (
        _Relation("captain", "scholar", ("{} is commanded by {}.", "{1} is the master of {0}.")),
        _Relation("builder", "guild", ("{} was built by {}.", "{1} laid the keel of {0}.")),
        _Relation("home port", "town", ("{} is registered in {}.", "{1} is the harbour where {0} belongs.")),
    ),
}
_TITLES = ("Notes on {}", "An account of {}", "{} in the records", "Concerning {}")
_DENIALS = (
    "That claim was later shown to be false.",
    "This was a clerk's error, and is untrue.",
    "But that is a myth.",
)


@dataclass(frozen=True)
class Search(Task):
    """Answer a multi-hop question by searching a corpus about invented people, towns, guilds and ships."""

    measure_name = "hops times documents about each name"
    levels = LevelTable(hops=(1, 2, 2, 3, 3, 4, 5, 6, 7, 8), noise=(0, 0, 1, 1, 2, 2, 2, 2, 2, 2), names=range(12, 22))

    hops: int = knob("facts to chain", low=1, high=10)
    noise: int = knob("misleading documents beside each fact", low=0, high=2)
    names: int = knob("names of each kind", low=12, high=100)

    def generate(self, rng: Rng) -> Draft:
        tokens = Tokens(rng)
        names = {kind: [tokens.name() for _ in range(self.names)] for kind in _RELATIONS}
        facts = {
            (name, relation): rng.choice([other for other in names[relation.target] if other != name])
            for kind, relations in _RELATIONS.items()
            for name in names[kind]
            for relation in relations
        }
        kind = start_kind = rng.choice(list(_RELATIONS))
        trail, path = [rng.choice(names[kind])], []
        for _ in range(self.hops):
            path.append(relation := rng.choice(_RELATIONS[kind]))
            facts[trail[-1], relation] = rng.choice([name for name in names[relation.target] if name not in trail])
            trail.append(facts[trail[-1], relation])
            kind = relation.target
        documents = [(key, _document(rng, *key, value)) for key, value in facts.items()]
        for name, relation in facts:  # Everywhere alike, or the denials would mark the trail.
            others = [other for other in names[relation.target] if other not in (name, facts[name, relation])]
            for other in rng.sample(others, self.noise):
                title, body = _document(rng, name, relation, other)
                documents.append((("", relation), (title, f"{body} {rng.choice(_DENIALS)}")))
        keys, corpus = zip(*rng.shuffled(documents), strict=True)
        plan = [
            call
            for key in zip(trail, path, strict=False)
            for call in (("search", {"query": key[0]}), ("read", {"document_id": keys.index(key) + 1}))
        ]
        asked = " of the ".join(relation.asked for relation in reversed(path))
        return Draft(
            question=f"What is the name of the {asked} of the {start_kind} {trail[0]}? The answer is in the documents "
            "that you can search. A document that denies its own claim tells you nothing.",
            identity=(trail, asked),
            answer=trail[-1],
            verifier=Lookup({"start": trail[0], "documents": corpus}, plan, trail[-1], trail[1:]),
            measure=self.hops * 3 * (1 + self.noise),
            worked_steps=[f"The {r.asked} of {a} is {b}." for r, a, b in zip(path, trail, trail[1:], strict=False)],
        )


def _document(rng: Rng, name: str, relation: _Relation, value: str) -> tuple[str, str]:
    return rng.choice(_TITLES).format(name), rng.choice(relation.sentences).format(name, value)
