import re

from tests.generators.solving import solves

SIGNS = {"greater than": ">", "at least": ">=", "less than": "<", "at most": "<="}

SIGN = "(" + "|".join(SIGNS) + ")"


@solves("TextToSQL", levels=(0, 2, 4, 6), seeds=8)
def text_to_sql(prompt):
    """Nested subqueries and joins, where the reference has a WITH clause and IN."""
    tables = re.findall(r"CREATE TABLE (\w+)", prompt)
    keys = {table: key for key, table in re.findall(r"(\w+_id) INTEGER NOT NULL REFERENCES (\w+)", prompt)}
    parents, rows = {key[:-3]: table for table, key in keys.items()}, None
    for table, words in re.findall(r"Among the (\w+), call one \w+ if (.*)\.", prompt):
        own = f"FROM {rows} WHERE {keys.get(table)} = x.id"
        rules = {
            r"its (\w+) is not NULL": r"typeof(\1) != 'null'",
            rf"its (\w+) is {SIGN} the average over all (\w+) with the same (\w+)": r"\1 \2 (SELECT avg(\1) FROM \3 "
            r"WHERE \4 = x.\4)",
            rf"its (\w+) is {SIGN} the average over all (\w+)": r"\1 \2 (SELECT avg(\1) FROM \3)",
            rf"its (\w+) is {SIGN} (\d+) \(counting NULL as 0\)": r"ifnull(\1, 0) \2 \3",
            rf"the number of its \w+ \w+ is {SIGN}": rf"(SELECT count(id) {own}) \1",
            rf"the total (\w+) of its \w+ \w+ \(0 for none\) is {SIGN}": rf"(SELECT total(\1) {own}) \2",
            rf"the number of different (\w+) in its \w+ \w+ is {SIGN}": lambda m, own=own: (
                f"(SELECT count(DISTINCT {keys[m[1]]}) {own}) {m[2]}"
            ),
            rf"its (\w+) is {SIGN} (\d+)(?: \(never true of NULL\))?": r"\1 \2 \3",
            r"its (\w+) lies in the range (\d+) to (\d+) inclusive": r"(\1 >= \2 AND \1 <= \3)",
            r"its (\w+) is among ('\w+'), ('\w+')": r"(\1 = \2 OR \1 = \3)",
            r"its (\w+) is (not )?('\w+')": r"\2\1 = \3",
            r"its (\w+) is (not )?\w+": rf"\2EXISTS (SELECT 1 FROM {rows} WHERE id = x.\1_id)",
            r"it has no \w+ \w+": f"(SELECT count(*) {own}) = 0",
            r"more than half of its (\w+) are \w+": rf"(SELECT count(*) {own}) > (SELECT count(*) / 2.0 FROM \1 "
            rf"WHERE {keys.get(table)} = x.id)",
        }
        for pattern, replacement in rules.items():
            words = re.sub(pattern, replacement, words)
        rows = f"(SELECT * FROM {table} x WHERE {re.sub(SIGN, lambda m: SIGNS[m[0]], words)})"
    request = prompt.split("\n\n")[2].splitlines()[-1]
    measures = {
        r"the sum of their (?!ids)(\w+)": r"sum(x.\1)",
        r"their (larg|small)est (\w+)": lambda m: f"{'max' if m[1] == 'larg' else 'min'}(x.{m[2]})",
        r"how many different values their (\w+) takes": r"count(DISTINCT x.\1)",
        r"how many they are": "count(x.id)",
    }
    for pattern, replacement in measures.items():
        request = re.sub(pattern, replacement, request)
    signed = {"largest": "-", "smallest": "+"}
    shapes = {
        r"Give the id and the (\w+) of each": lambda c: f"SELECT id, {c} FROM {rows}",
        r"Give each different pair of (\w+) and (\w+)": lambda a, b: f"SELECT {a}, {b} FROM {rows} GROUP BY 1, 2",
        r"For the .* ids, and (.*)\.": lambda m: f"SELECT sum(id), {m} FROM {rows} x",
        r"Group the \w+ \w+ by (\w+)\. .* and (.*)\.": lambda c, m: f"SELECT {c}, {m} FROM {rows} x GROUP BY 1",
        r"Give the id and the (\w+) of the (\d+) .*? the (\w+est)": lambda c, n, end: (
            f"SELECT id, {c} FROM {rows} ORDER BY {signed[end]}{c} * 100 + id LIMIT {n}"
        ),
        r"Group .* by the (\w+) of their (\w+)\. .* least (\d+) .* and (.*)\.": lambda c, one, n, m: (
            f"SELECT {c}, {m} FROM {rows} x, {parents[one]} y WHERE y.id = {one}_id GROUP BY 1 HAVING sum(1) >= {n}"
        ),
        r"For each \w+ (\w+) give its name": lambda one: (
            f"SELECT name, (SELECT count(*) FROM {tables[2]} WHERE {one}_id = x.id) FROM {rows} x"
        ),
        r"For each (\w+) among .* has the (\w+est) (\w+)": lambda kind, end, c: (
            f"SELECT {kind}, (min({signed[end]}{c} * 100 + id) + 10000) % 100 FROM {rows} GROUP BY 1"
        ),
    }
    return next(build(*match.groups()) for pattern, build in shapes.items() if (match := re.match(pattern, request)))
