"""Rule chaining, graded by proof depth as in RuleReasoner."""

from dataclasses import dataclass
from itertools import pairwise

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.task import Draft, Task
from rlvr_generators.vocabulary import invented_words
from rlvr_generators.wording import joined, listed, numbered, wording_rng
from rlvr_verifiers.general.text import SetOf

Rule = tuple[tuple[int, ...], int]


@dataclass(frozen=True)
class RuleChaining(Task):
    """Find which properties follow from facts and rules. Those that do not have rules just as deep."""

    example = "word, word, ..."
    measure_name = "depth of the proofs"
    levels = LevelTable(depth=(1, 2, 3, 4, 5, 7, 9, 12, 16, 22), width=(5, 5, 6, 6, 6, 6, 7, 7, 8, 8))

    depth: int = knob("rules in a chain, one upon another", low=1, high=60)
    width: int = knob("properties at each depth", low=4, high=16)

    def generate(self, rng: Rng) -> Draft:
        layers = [range(start * self.width, (start + 1) * self.width) for start in range(self.depth + 1)]
        holds = {atom for layer in layers for atom in rng.sample(layer, rng.between(2, self.width - 2))}
        rules: set[Rule] = set()
        for below, layer in pairwise(layers):
            true = [atom for atom in range(layer[0]) if atom in holds][-self.width :]
            for atom in layer:
                # The first rule of a property that holds fires. Every other rule lacks one condition.
                for fires in [atom in holds, False][: rng.between(1, 2)]:
                    main = rng.choice([other for other in below if (other in holds) == fires])
                    rules.add((tuple(sorted({main, *rng.sample(true, rng.below(2))})), atom))
        facts = [atom for atom in layers[0] if atom in holds]
        identity = (facts, sorted(rules))
        words = wording_rng(identity)
        names = invented_words(words, layers[-1].stop)

        def spoken(rule: Rule) -> str:
            return f"Anything that is {joined(sorted(names[atom] for atom in rule[0]))} is {names[rule[1]]}."

        found = sorted(names[atom] for atom in layers[-1] if atom in holds)
        fired = [rule for rule in sorted(rules, key=lambda rule: rule[1]) if holds.issuperset(rule[0])]
        return Draft(
            question=(
                f"A creature is {joined(sorted(names[atom] for atom in facts))}. These rules hold, and each works only "
                f"in the direction stated.\n\n{numbered(map(spoken, words.shuffled(identity[1])))}\n\n"
                f"Which of these must the creature be: {listed(sorted(names[atom] for atom in layers[-1]))}? "
                "Answer with all that follow from the rules, and no others."
            ),
            identity=identity,
            answer=listed(found),
            verifier=SetOf(found),
            measure=self.depth,
            worked_steps=[f"It is {joined(names[a] for a in needs)}, so it is {names[atom]}." for needs, atom in fired],
        )
