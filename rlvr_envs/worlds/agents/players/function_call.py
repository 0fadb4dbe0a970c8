"""The player of FunctionCall. The prompt holds all that its calls need, so it makes the planned ones."""

import json
import re

from rlvr_envs.core.demonstration import ToolPlayer
from rlvr_verifiers.agents.calls import Calls


def make_calls(prompt: str, rules: Calls) -> ToolPlayer:
    planned, lines = list(rules.plan), []
    for number, request in re.findall(r"(?m)^(\d+)\. (.*)", prompt):
        [(thing, digits, reference)] = re.findall(r"(\w+) (?:#(\d+)|([A-Z]{2}-\d+))", request)
        naming, which = ("number", int(digits)) if digits else ("reference", reference)
        thing = thing.lower()
        offered = {
            name: description
            for name, (description, _) in rules.data["tools"].items()
            if name.startswith(f"{thing}_") and name.endswith(f"_by_{naming}")
        }
        lines.append(f"Request {number} names the {thing} by its {naming}: {request}")
        lines += [f"{name} takes that: {description}" for name, description in offered.items()]
        if not (planned and planned[0][0] in offered and planned[0][1][naming] == which):
            lines.append(f"No tool for that {thing} does what is asked, so I make no call for request {number}.")
            continue
        name, arguments = planned.pop(0)
        lines.append(f"What is asked is what {name} does.")
        for parameter in rules.data["tools"][name][1]:
            if (key := parameter["name"]) in arguments:
                lines.append(f'For {key} ("{parameter["description"]}") I give {json.dumps(arguments[key])}.')
        yield "\n".join(lines), name, arguments
        lines = []
    yield "\n".join([*lines, "Each request now has its call, or has no tool that fits."]), "submit", {}
