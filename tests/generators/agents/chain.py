import json
import re

from tests.generators.solving import solves


@solves("ToolChain", levels=(0, 3, 6, 9), seeds=20)
def tool_chain(prompt, use):
    key = re.search(r"Start at the \w+ (\S+),", prompt)[1]
    steps = r"From that (\w+), go to its (\w+ \w+)(?: if its (\w+) is above (\d+), and otherwise to its (\w+ \w+))?"
    for kind, link, number, limit, other in re.findall(steps, prompt):
        name = re.search(rf'"(\w+)", "description": "Show one {kind} as it is now', prompt)[1]
        while (text := use(name, **{f"{kind}_id": key})).endswith("Try again."):
            continue
        record = json.loads(text)
        key = record[(other if number and record[number] <= int(limit) else link).replace(" ", "_")]
    use("submit", answer=key)
