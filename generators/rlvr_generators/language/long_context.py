"""Multi-hop questions on a long document, as in LongRLVR."""

from dataclasses import dataclass

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.task import Draft, Task
from rlvr_generators.vocabulary import invented_words
from rlvr_generators.wording import joined, listed, spaced, wording_rng
from rlvr_verifiers.rules.language.long_context import LongContextChecker

_RELATIONS = ("mentor", "rival", "landlord", "doctor")
_FORMS = (
    "The {relation} of {one} is {other}.",
    "{other} is the {relation} of {one}.",
    "{one}'s {relation} is {other}.",
)
_NEAR_MISS = "{other} once hoped to become the {relation} of {one}, but never did."
_PER_PASSAGE = 4


@dataclass(frozen=True)
class LongContext(Task):
    """Follow a chain of facts through a long document of look-alike facts, and cite the passages."""

    example = "Name; N, N, ..."
    measure_name = "passages times hops"
    partial_credit = "half the F1 of the cited passages"
    levels = LevelTable(passages=(2, 6, 24, 32, 44, 64, 100, 180, 320, 600), hops=(1, 2, 2, 3, 4, 5, 6, 8, 10, 12))

    passages: int = knob("passages of four sentences; about 50 tokens each", low=2, high=10_000)
    hops: int = knob("facts in the chain", low=1, high=50)

    def validate(self) -> None:
        if self.hops > self.passages:
            raise ValueError(f"hops must be at most passages ({self.passages})")

    def generate(self, rng: Rng) -> Draft:
        count = _PER_PASSAGE * self.passages
        people, relations = 2 + 2 * self.passages, len(_RELATIONS)
        chain = [(hop, rng.below(relations), hop + 1, True) for hop in range(self.hops)]
        facts, known = list(chain), {fact[:2] for fact in chain}
        while len(facts) < count:
            one, relation = divmod(rng.below(people * relations), relations)
            # A question with an answer can have only near misses besides.
            facts.append((one, relation, (one + rng.between(1, people - 1)) % people, (one, relation) not in known))
            known.add((one, relation))
        words = wording_rng(identity := (chain, sorted(facts)))
        names, facts = [name.capitalize() for name in invented_words(words, people)], words.shuffled(identity[1])
        sentences = [
            (words.choice(_FORMS) if real else _NEAR_MISS).format(one=names[a], relation=_RELATIONS[r], other=names[b])
            for a, r, b, real in facts
        ]
        starts = range(0, count, _PER_PASSAGE)
        document = "\n".join(f"[{n}] {spaced(sentences[at : at + _PER_PASSAGE])}" for n, at in enumerate(starts, 1))
        sources = [facts.index(fact) for fact in chain]
        cited = sorted({at // _PER_PASSAGE + 1 for at in sources})
        wanted = "".join(f"the {_RELATIONS[relation]} of " for _, relation, _, _ in reversed(chain))
        return Draft(
            question=(
                f"Read these passages. Nobody has more than one {joined(_RELATIONS, 'or')}.\n\n{document}\n\n"
                f"Who is {wanted}{names[0]}? Answer with the name, and then the numbers of the passages that show "
                "it. Only the name has to be right."
            ),
            identity=identity,
            answer=f"{names[self.hops]}; {listed(cited)}",
            verifier=LongContextChecker(names[self.hops], cited),
            measure=self.passages * self.hops,
            worked_steps=[f"Passage {at // _PER_PASSAGE + 1}: {sentences[at]}" for at in sources],
        )
