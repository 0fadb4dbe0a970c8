import re
import sqlite3

from tests.generators.reading import grab, items, only
from tests.generators.solving import ANY_LEVEL, solves


@solves("TableQuery", levels=ANY_LEVEL)
def table_query(prompt):
    header, *rows = prompt.split("\n\n")[1].splitlines()
    statements = {
        r"Drop the rows whose (\w+) is (\w+)\.": r"DELETE FROM t WHERE \1 = '\2'",
        r"Keep the rows whose (\w+) is at least (\d+) or whose (\w+) is not (\w+)\.": (
            r"DELETE FROM t WHERE \1 < \2 AND \3 = '\4'"
        ),
        r"Where the (\w+) is (\w+), add the row's (\w+) to its (\w+)\.": r"UPDATE t SET \4 = \4 + \3 WHERE \1 = '\2'",
        r"Rank the rows by (\w+) .* first (\d+)\.": (
            r"DELETE FROM t WHERE id IN (SELECT id FROM t ORDER BY -\1, id LIMIT \2)"
        ),
        r"Drop .* lowest (\w+) of its (\w+),.*": (
            r"DELETE FROM t WHERE (\2, \1) IN (SELECT \2, MIN(\1) FROM t GROUP BY \2)"
        ),
        r"Where a row's (\w+) .* its (\w+), double its (\w+)\.": (
            r"UPDATE t SET \3 = 2 * \3 WHERE \1 > (SELECT AVG(\1) FROM t u WHERE u.\2 = t.\2)"
        ),
        r"what is the sum of (\w+)\?": r"SELECT SUM(\1) FROM t",
        r"what is the sum of (\w+) times (\w+)\?": r"SELECT SUM(\1 * \2) FROM t",
        r"add up (\w+) within each (\w+)\..*": r"SELECT SUM(\1) FROM t GROUP BY \2 ORDER BY 1 DESC",
    }
    database = sqlite3.connect(":memory:")
    database.execute(f"CREATE TABLE t ({header.replace(',', ' NUMERIC,')} NUMERIC)")
    database.executemany("INSERT INTO t VALUES (?, ?, ?, ?, ?, ?)", [row.split(",") for row in rows])
    for line in [*items(prompt), grab("that remain, (.*)", prompt)]:
        matches = (found.expand(sql) for pattern, sql in statements.items() if (found := re.fullmatch(pattern, line)))
        result = database.execute(only(matches)).fetchone()
    database.close()
    return str(result[0])
