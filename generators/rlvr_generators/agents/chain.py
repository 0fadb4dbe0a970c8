"""Calls that need the results of earlier ones."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Self

from rlvr_generators.agents.tokens import Tokens
from rlvr_generators.knobs import knob
from rlvr_generators.rng import Rng
from rlvr_generators.task import Draft, Task
from rlvr_generators.wording import numbered
from rlvr_verifiers.agents.lookups import Lookup

_KINDS = "order parcel depot courier vehicle garage manager office account branch vault locker badge route".split()
_NUMBERS = ("rating", "load", "age", "risk")
_WIDTH = 16


@dataclass(frozen=True)
class ToolChain(Task):
    """Follow a chain of records through tools, past branches, outdated copies and passing errors."""

    measure_name = "calls needed, plus branches"

    hops: int = knob("records to look up", low=1, high=13)
    branches: int = knob("hops that depend on a number in the record", low=0, high=13)
    distractors: int = knob("tools that give outdated records", low=0, high=13)
    outages: int = knob("lookups that fail once or twice before they work", low=0, high=13)

    @classmethod
    def at_level(cls, level: int) -> Self:
        return cls(hops=1 + level, branches=level // 2, distractors=(level + 1) // 2, outages=level // 3)

    def generate(self, rng: Rng) -> Draft:
        kinds, tokens = rng.sample(_KINDS, self.hops + 1), Tokens(rng)
        ids = [[tokens.id(kind[:3].upper()) for _ in range(_WIDTH)] for kind in kinds]
        branching, outdated, failing = (
            rng.sample(range(self.hops), min(count, self.hops))
            for count in (self.branches, self.distractors, self.outages)
        )
        tools: dict[str, Any] = {}
        trail, steps, plan = [ids[0][0]], [], []
        for hop, (kind, following) in enumerate(pairwise(kinds)):
            number, limit, parameter = rng.choice(_NUMBERS), rng.between(30, 70), f"{kind}_id"
            links = [f"main_{following}", f"backup_{following}"]
            names = rng.shuffled([f"get_{kind}", f"fetch_{kind}"])  # So that only the description tells them apart.
            states = ["as it is now", "as it was last year"][: 1 + (hop in outdated)]
            for name, state in zip(names, states, strict=False):
                # Each link is one to one, so that a wrong turn seldom rejoins the right way.
                targets = rng.shuffled(ids[hop + 1])
                records = {
                    key: {number: rng.between(1, 99), links[0]: targets[at], links[1]: targets[at - 1]}
                    for at, key in enumerate(ids[hop])
                }
                outages = {key: rng.between(1, 2) for key in ids[hop]} if hop in failing else {}
                description = f"Show one {kind} {state}."
                tools[name] = {
                    "description": description,
                    "parameter": parameter,
                    "records": records,
                    "outages": outages,
                }
            first, other = rng.shuffled(links)
            record = tools[names[0]]["records"][trail[-1]]
            plan.append((names[0], {parameter: trail[-1]}))
            trail.append(record[other if hop in branching and record[number] <= limit else first])
            choice = f" if its {number} is above {limit}, and otherwise to its {other}" * (hop in branching)
            steps.append(f"From that {kind}, go to its {first}{choice}.".replace("_", " "))
        return Draft(
            question=f"Start at the {kinds[0]} {trail[0]}, and use today's records.\n\n{numbered(steps)}\n\n"
            f"Submit the id of the {kinds[-1]} that you reach.",
            identity=(tools, steps),
            answer=trail[-1],
            verifier=Lookup(
                {"start": trail[0], "tools": dict(rng.shuffled(tools.items()))}, plan, trail[-1], trail[1:]
            ),
            measure=self.hops + len(branching) + len(failing),
            worked_steps=[f"The {kind} is {key}." for kind, key in zip(kinds[1:], trail[1:], strict=True)],
        )
