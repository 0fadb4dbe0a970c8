"""Play the agent envs from their prompts and observations alone. `use(tool, **arguments)` gives a call's result."""

import json
import re
from collections import Counter
from datetime import datetime
from itertools import permutations
from string import Template

from rlvr_generators.agents.library import LAYERS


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


def search(prompt, use):
    clues = {
        "birthplace": "born|into the world",
        "employer": "works for|wages",
        "teacher": "studied|taught",
        "mayor": "governed|highest office",
        "overlord": "tribute",
        "ferry": "served|travellers",
        "founder": "set up|started",
        "seat": "hall|based",
        "flagship": "fleet|chief vessel",
        "captain": "commanded|master",
        "builder": "built|keel",
        "home port": "registered|harbour",
    }
    *relations, start = re.search(r"name of the (.*)\?", prompt)[1].split(" of the ")
    name = start.split()[1]
    for relation in reversed(relations):
        for number, title in re.findall(r"(\d+): (.*)", use("search", query=name)):
            body = use("read", document_id=int(number)).partition("\n\n")[2] if name in title else ""
            if re.search(clues[relation], body) and body.count(".") == 1:
                [name] = set(re.findall(r"[A-Z]\w+", body)) - {name}
                break
    use("submit", answer=name)


def log_investigation(prompt, use):
    key = re.search(r"began with the \w+ (\S+)\.", prompt)[1]
    for kind, table, rule in re.findall(r"Look that (\w+) up in (\w+), and take the \w+ (.*)\.", prompt):
        lines = use("query", sql=f"SELECT * FROM {table} WHERE {kind} = '{key}'").splitlines()
        rows = sorted((int(t), to, status, int(size)) for _, to, t, status, size in (x.split(" | ") for x in lines))
        if "total" in rule:
            key = max(rows, key=lambda row: sum(other[3] for other in rows if other[1] == row[1]))[1]
        elif "denied" in rule:
            key = Counter(row[1] for row in rows if row[2] == "denied").most_common()[0][0]
        elif "earliest" in rule:
            key = next(row[1] for row in rows if row[2] == "ok")
        elif "bytes" in rule:
            key = max(rows, key=lambda row: row[3])[1]
        else:
            key = [row for row in rows if "latest" in rule or row[0] < int(rule.split()[-1])][-1][1]
    use("submit", answer=key)


def store_ops(prompt, use):
    def stated(pattern, otherwise):
        return int(match[1]) if (match := re.search(pattern, prompt)) else otherwise

    name, postcode = re.search(r"(\w+ \w+), of postcode (\d+)", prompt).groups()
    [customer] = [each for each in json.loads(use("find_customers", name=name)) if each["postcode"] == postcode]
    orders = json.loads(use("list_orders", customer_id=customer["customer_id"]))
    days = stated(r"at most (\d+) days", 0)
    days = stated(r"or (\d+) for a gold", days) if customer["tier"] == "gold" else days
    for wish in re.findall(r"^- (.*)\.", prompt, re.MULTILINE):
        key = next(each["order_id"] for each in orders if re.search(rf"the {each['item']}\b", wish))
        order = json.loads(use("get_order", order_id=key))
        status, price = order["status"], order["price"]
        if "cancel" in wish and status == "pending" and price <= stated(r"price is at most \$(\d+)", price):
            use("cancel_order", order_id=key)
        elif "instead" in wish and status in ("pending", "packed"):
            use("change_address", order_id=key, address=re.search(r" to (.*) instead", wish)[1])
        elif "rather" in wish and status == "pending":
            if json.loads(use("get_stock", item=order["item"]))[wish.split()[-1]]:
                use("change_colour", order_id=key, colour=wish.split()[-1])
        elif "return" in wish and status == "delivered" and f"the {order['category']} category" not in prompt:
            refund = price - stated(r"less \$(\d+)", 0) * order["opened"]
            to = "store_credit" if refund > stated(r"over \$(\d+)", refund) else "card"
            if order["days_since_delivery"] <= days:
                use("return_order", order_id=key, refund=refund, refund_to=to)
    use("submit")


def travel_plan(prompt, use):
    home, hour, stars = re.search(r"leaves (\w+) on.* at (\d+):00.* least (\d) stars", prompt).groups()
    nights = {city: int(count) for city, count in re.findall(r"(\w+) \((\d) night", prompt)}
    meeting, known, tours = re.search(r"after day (\d+) must be spent in (\w+)", prompt), {}, []
    for order in permutations(nights):
        here, day, trips, stays = home, 1, [], {}
        for city in (*order, home):
            if (here, day) not in known:
                known[here, day] = json.loads(use("search_trips", origin=here, day=day))
            fitting = [t for t in known[here, day] if t["to"] == city and int(t["leaves"][:2]) >= int(hour)]
            trips.append(min(fitting, key=lambda trip: trip["price"], default={"price": 10**6}))
            stays[city], here, day = range(day, day + nights.get(city, 0)), city, day + nights.get(city, 0)
        if not meeting or int(meeting[1]) in stays[meeting[2]]:
            tours.append((trips, stays))
    trips, stays = min(tours, key=lambda tour: sum(trip["price"] for trip in tour[0]))
    for trip in trips:
        use("book_trip", trip_id=trip["trip_id"])
    for city in nights:
        hotels = [hotel for hotel in json.loads(use("search_hotels", city=city)) if hotel["stars"] >= int(stars)]
        cheapest = min(hotels, key=lambda hotel: hotel["price"])["hotel_id"]
        use("book_hotel", hotel_id=cheapest, first_day=stays[city][0], nights=nights[city])
    use("submit")


def software(prompt, use):
    """Rewrites each function from its docstring, or from the issue. It knows the library, as a model knows English,
    so it shows that the texts hold every constant and name; not that a template's words fit its code."""
    readme = re.sub(r"\s+", " ", use("shell", command="cat README.md"))
    words = re.search(
        r"on (?P<many>\w+)\. Each (?P<one>\w+) .* `(?P<a>\w+)` and `(?P<b>\w+)`.* a `(?P<kind>\w+)`", readme
    )
    wanted = dict(re.findall(r"^- (\w+)\(\w+\): (.*?)(?: So \w+\(.*)?$", prompt, re.MULTILINE))
    for path in re.findall(r"^(?!tests)\w+/[a-z]+\.py$", use("view"), re.MULTILINE):
        head, *functions = use("shell", command=f"cat {path}").removesuffix("\n[exit status 0]").split("\n\n\ndef ")
        for at, function in enumerate(functions):
            header, doc = function.partition("\n")[0], re.search(r'"""(.*)"""', function, re.DOTALL)
            doc = " ".join(doc[1].split()) if doc else wanted[header.partition("(")[0]]
            for template in (template for layer in LAYERS for template in layer.templates):
                pattern = re.escape(Template(template.doc).safe_substitute(words.groupdict()))
                for name in set(re.findall(r"\\\$(\w+)", pattern)):
                    pattern = pattern.replace(rf"\${name}", rf"(?P<{name}>\w+)", 1).replace(rf"\${name}", r"\w+")
                if match := re.fullmatch(pattern, doc):
                    body = Template(template.body).substitute(words.groupdict() | match.groupdict())
                    functions[at] = header + f"\n{body}".replace("\n", "\n    ")
        use("edit", path=path, old="", new="\n\n\ndef ".join([head, *functions]) + "\n")
    use("submit")


PLAYERS = {
    "BugFix": software,
    "FeatureAdd": software,
    "FunctionCall": function_call,
    "LogInvestigation": log_investigation,
    "Search": search,
    "StoreOps": store_ops,
    "ToolChain": tool_chain,
    "TravelPlan": travel_plan,
}
