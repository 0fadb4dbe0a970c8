import re

import numpy as np

from tests.generators.reading import commas, grab, items, split
from tests.generators.solving import solves


@solves("Entailment", levels=(0, 1, 2), also=[{"people": 2, "traits": 9, "premises": 20}])
def entailment(prompt):
    people, lines = split(grab(r"people are (.*?)\.", prompt)), items(prompt)
    traits = sorted(set(re.findall(r"\bis (?:not )?(\w+)", " ".join(lines))))
    admires, worlds = re.findall(r"(\w+) admires (\w+)\.", prompt), np.arange(2 ** (len(people) * len(traits)))

    def fits(person, text):
        return [
            (worlds >> people.index(person) * len(traits) + traits.index(trait) & 1) != bool(negated)
            for negated, trait in re.findall(r"\bis (not )?(\w+)", text)
        ]

    def holds(text):
        if text.startswith("Everyone who admires"):
            return np.all([~fits(other, text)[0] | fits(one, text)[1] for one, other in admires], 0)
        if text.startswith("Everyone"):
            return np.all([~np.all(fits(each, text)[:-1], 0) | fits(each, text)[-1] for each in people], 0)
        if text.startswith("Someone"):
            return np.any([np.all(fits(each, text), 0) for each in people], 0)
        return np.any(fits(text.split()[0], text), 0)

    premises, claims = map(items, prompt.split("Claims:"))
    for premise in premises:
        worlds = worlds[holds(premise)] if " is " in premise else worlds
    assert len(worlds)
    return commas("true" if truths.all() else "unknown" if truths.any() else "false" for truths in map(holds, claims))
