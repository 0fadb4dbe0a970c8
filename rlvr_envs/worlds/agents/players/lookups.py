"""Players that follow a trail, one link at a time."""

import json
import re

from rlvr_envs.core.demonstration import ToolPlayer
from rlvr_verifiers.agents.lookups import Lookup

_HOP = re.compile(
    r"From that (\w+), go to its (\w+ \w+)(?: if its (\w+) is above (\d+), and otherwise to its (\w+ \w+))?"
)


def follow_records(prompt: str, start: str) -> ToolPlayer:
    key, learnt = start, f"The trail starts at {start}."
    for kind, link, number, limit, other in _HOP.findall(prompt):
        [name] = re.findall(rf'"(\w+)", "description": "Show one {kind} as it is now', prompt)
        call = name, {f"{kind}_id": key}
        shown = yield f"{learnt} I need today's record of that {kind}, and {name} shows it as it is now.", *call
        while shown.endswith("Try again."):
            shown = yield f"The service was busy, so I still have no record of {key}. I ask again.", *call
        record, taken, learnt = json.loads(shown), link, ""
        if number:
            is_above = record[number] > int(limit)
            taken = link if is_above else other
            learnt = f"Its {number} is {record[number]}, which is {'above' if is_above else 'not above'} {limit}. "
        key = record[taken.replace(" ", "_")]
        learnt += f"The step leads to its {taken}, which is {key}."
    yield f"{learnt} That was the last step.", "submit", {"answer": key}


def query_logs(prompt: str, rules: Lookup) -> ToolPlayer:
    """The plan's queries hold only the prompt's rules, and the id that the query before has shown."""
    key = rules.data["start"]
    learnt = f"The incident began with {key}."
    steps = re.findall(r"Look that \w+ up in (\w+), and take the (\w+) (.*)\.", prompt)
    for (table, following, rule), (name, arguments) in zip(steps, rules.plan, strict=True):
        key = yield f"{learnt} Among the rows of {key} in {table}, I need the {following} {rule}.", name, arguments
        learnt = f"The query gives the {following} {key}."
    yield f"{learnt} That was the last step.", "submit", {"answer": key}


def read_documents(prompt: str, rules: Lookup) -> ToolPlayer:
    """It reads the hits in the order given. The plan stands in for understanding a document that has been read."""
    [asked] = re.findall(r"What is the name of the (.*)\? ", prompt)
    relations = asked.split(" of the ")[-2::-1]
    telling = [arguments["document_id"] for name, arguments in rules.plan if name == "read"]
    name, learnt = rules.data["start"], "I work from the innermost name outwards."
    for relation, wanted, found in zip(relations, telling, rules.trail, strict=True):
        hits = yield f"{learnt} Now I need the {relation} of {name}.", "search", {"query": name}
        learnt = f"The titles do not say which document gives the {relation}, so I read those about {name} in turn."
        for number in (int(number) for number, title in re.findall(r"(\d+): (.*)", hits) if name in title.split()):
            shown = yield f"{learnt} Document {number} is next.", "read", {"document_id": number}
            claim, _, denial = shown.partition("\n\n")[2].partition(". ")
            if number == wanted:
                learnt = f'It says "{claim}" It does not deny that, so the {relation} of {name} is {found}.'
                break
            if denial:
                learnt = f'It denies its own claim with "{denial}" So it tells me nothing.'
            else:
                learnt = f'It says "{claim}" That does not give the {relation} of {name}.'
        else:
            return
        name = found
    yield f"{learnt} That is what was asked for.", "submit", {"answer": name}
