import re

from tests.generators.reading import commas, grab, ints, only, split
from tests.generators.searching import fillings, when_full
from tests.generators.solving import solves


@solves("WebOfLies", also=[{"people": 12, "asked": 4, "known": 2, "supposed": 4}])
def web_of_lies(prompt):
    known = re.findall(r"(\w+) is (a liar|honest)\.", prompt.splitlines()[0])
    rules = [([name], when_full(lambda v, role=role: v == [role == "honest"])) for name, role in known]
    for speaker, claim in re.findall(r"(\w+) says that (.*)", prompt):
        about = re.findall(r"[A-Z]\w+", claim)
        [number] = ints(claim) or ["liar" not in claim]
        counts = range(number * ("at most" not in claim), 9 if "at least" in claim else number + 1)
        rules.append(([speaker, *about], when_full(lambda v, counts=counts: v[0] == (sum(v[1:]) in counts))))
    honest = only(fillings({person: (False, True) for scope, _ in rules for person in scope}, rules))
    return commas(f"{p} is {'honest' if honest[p] else 'a liar'}" for p in split(grab(r"people: (.*)\?", prompt)))
