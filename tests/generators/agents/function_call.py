import json
import re
from datetime import datetime

from tests.generators.solving import solves


@solves("FunctionCall", levels=(0, 3, 6, 9), seeds=20)
def function_call(prompt, use):
    def day(text):
        return datetime.strptime(text, "%d %B %Y").date().isoformat()

    def minutes(text):
        return sum(int(n) * unit for n, unit in zip(re.findall(r"\d+", text), (60, 1), strict=True))

    def cents(text):
        return round(100 * float(text[1:]))

    def labels(text):
        return re.findall(r'"(\w+)"', text)[::-1]

    meanings = {
        r"Have IT begin on (.*)": ("starts", day),
        r"IT must now be finished by (.*)": ("is due", day),
        r"Put (\w+) in charge of IT": ("the owner", str.lower),
        r"Allow (\w+) to look at IT": ("Let a user read", str.lower),
        r"Collect (\S+) from": ("Bill", cents),
        r"Give the customer (\S+) back": ("Repay", cents),
        r"Put the labels (.*) on": ("Add tags", labels),
        r"Take the labels (.*) off": ("Remove tags", labels),
        r"I have worked on IT for (.*);": ("already spent", minutes),
        r"I expect IT to take (.*);": ("will need", minutes),
        r"Put IT on hold for (\d+)": ("Suspend", lambda weeks: 7 * int(weeks)),
        r"Give IT the (\w+) urgency": ("priority", {"lowest": "low", "middle": "medium", "highest": "high"}.get),
    }
    tools = [json.loads(line) for line in prompt.splitlines() if line.startswith('{"name"')]
    for request, notify in re.findall(r"^\d+\. (.*?)\.( Tell the team\.)?$", prompt, re.MULTILINE):
        thing = re.search(r"(\w+) (?:#(\d+)|([A-Z]{2}-\d+))", request)
        request = request.replace(thing[0], "IT")
        match, (words, convert) = next((m, it) for key, it in meanings.items() if (m := re.match(key, request)))
        for each in tools:
            names = each["parameters"]["required"]
            fits = words in each["description"] and thing[1].lower() in each["description"]
            if fits and (names[0] == "number") == bool(thing[2]):
                use(each["name"], **{names[0]: thing[2] or thing[3], names[1]: convert(match[1])}, notify=bool(notify))
    use("submit")
