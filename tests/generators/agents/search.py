import re

from tests.generators.solving import solves


@solves("Search", levels=(0, 3, 6, 9), seeds=5)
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
