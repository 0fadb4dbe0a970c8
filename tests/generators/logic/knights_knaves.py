import re
from itertools import product

from tests.generators.reading import only
from tests.generators.solving import solves


def holds(statement, roles):
    text = re.sub(r"(\w+) is a (\w+)", lambda claim: str(int(roles[claim[1]] == claim[2])), statement).lower()
    truths = {"1 and 1", "1 or 0", "0 or 1", "1 or 1", "0 if and only if 0", "1 if and only if 1"}
    truths |= {"if 0 then 0", "if 0 then 1", "if 1 then 1"}
    text = f"({text})"
    while "(" in text:
        text = re.sub(r"\(([^()]*)\)", lambda part: str(int(part[1] in truths)), text)
    return text == "1"


@solves("KnightsKnaves", also=[{"people": 5, "depth": 4}])
def knights_knaves(prompt):
    said = dict(re.findall(r'^(\w+) says: "(.*)\."$', prompt, re.M))
    worlds = (dict(zip(said, roles, strict=True)) for roles in product(("knight", "knave"), repeat=len(said)))
    roles = only(w for w in worlds if all(holds(text, w) == (w[name] == "knight") for name, text in said.items()))
    return ", ".join(f"{name}: {role}" for name, role in roles.items())
