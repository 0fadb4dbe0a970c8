import re
from collections import Counter

from tests.generators.solving import solves


@solves("LogInvestigation", levels=(0, 3, 6, 9), seeds=5)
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
