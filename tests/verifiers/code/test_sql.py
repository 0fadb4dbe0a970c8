import pytest

from rlvr_verifiers import SQL, SpecError
from rlvr_verifiers.reading.fences import fenced
from tests.helpers import judge

TABLE = "CREATE TABLE t (name TEXT, n); INSERT INTO t VALUES "
SCRIPTS = [TABLE + "('secret', 1), ('b', 2), ('b', 2), ('c', NULL)", TABLE + "('z', 3), ('y', 0.1), ('x', 0.2)"]
FOREVER = "WITH RECURSIVE r(i) AS (SELECT count(*) FROM t UNION ALL SELECT i + 1 FROM r) "


def verdict(query, reference="SELECT name, n FROM t", reward="binary", **settings):
    return judge(SQL(reference, SCRIPTS, max_steps=10**7, **settings), fenced(query, "sql"), reward=reward)


@pytest.mark.parametrize(
    ("query", "feedback"),
    [
        ("-- all of it\nselect * from t order by name desc; -- done", "Correct"),
        ("SELECT name, n * 1.0 FROM t", "Correct"),
        ("SELECT DISTINCT * FROM t", "Test 1 of 2: wrong value"),
        ("SELECT n, name FROM t", "wrong value"),
        ("SELECT name FROM t", "number of columns"),
        ("SELECT name, coalesce(n, 0) FROM t", "wrong value"),
        ("SELECT name, CAST(n AS TEXT) FROM t", "wrong value"),
        ("VALUES ('secret', 1), ('b', 2), ('b', 2), ('c', NULL)", "reads no table"),
        ("SELECT nothing_here FROM t", "Compile error: no such column"),
        ("SELECT 1; SELECT * FROM t", "Compile error"),
        ("SELECT json_extract('{}', name) FROM t", "Exception"),
        ("SELECT '\0'", "Compile error"),
        ("-- nothing", "Compile error"),
        *[(query, "Only one SELECT") for query in ("DELETE FROM t", "DROP TABLE t", "PRAGMA query_only = OFF")],
        *[(query, "Only one SELECT") for query in ("ATTACH 'x.db' AS x", "SELECT random() FROM t")],
        (FOREVER + "SELECT count(*) FROM r", "Time-out"),
        (FOREVER + "SELECT i FROM r", "100,000 rows"),
        ("SELECT zeroblob(1e9) FROM t", "8 MB"),
    ],
)
def test_verdicts(query, feedback):
    result = verdict(query)
    assert feedback in result.feedback and "secret" not in result.feedback and result.correct == (feedback == "Correct")


def test_nothing_is_written(sandbox, tmp_path):
    assert not verdict(f"VACUUM INTO '{tmp_path}/copy.db'") and not list(tmp_path.iterdir())


def test_order_counts_only_where_asked():
    ascending, descending = "SELECT * FROM t ORDER BY name", "SELECT * FROM t ORDER BY name DESC"
    assert verdict(descending, ascending) and "order of rows" in verdict(descending, ascending, ordered=True).feedback


def test_columns_in_any_order_keep_their_rows():
    assert verdict("SELECT n, name, name FROM t", "SELECT name, n, name FROM t", any_column_order=True)
    shuffled = "SELECT a.n, b.name FROM t AS a JOIN t AS b ON a.rowid + b.rowid = (SELECT count(*) + 1 FROM t)"
    assert not verdict(shuffled, any_column_order=True)


def test_sums_in_another_order_are_equal():
    assert verdict("SELECT sum(n) / 3.0 * 3 + 1e-14 FROM t", "SELECT sum(n) FROM t")


def test_a_query_fitted_to_one_database_earns_only_its_share():
    assert verdict("SELECT 4 FROM t LIMIT 1", "SELECT count(*) FROM t", reward="dense").reward == 0.5


@pytest.mark.parametrize(
    "spec", [SQL("SELECT x FROM t", SCRIPTS), SQL("SELECT 1", ["CREATE"]), SQL("SELECT 1", files=["AAAA"])]
)
def test_a_broken_reference_raises(spec):
    with pytest.raises(SpecError):
        judge(spec, "```sql\nSELECT * FROM t\n```")
