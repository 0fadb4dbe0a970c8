from itertools import pairwise, permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rlvr_verifiers import SQL, SpecError
from rlvr_verifiers.code.sql_ties import fits_in_any_order, fits_in_order, ties_in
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


PETS = "CREATE TABLE p (name, legs); INSERT INTO p VALUES ('ape', 2), ('cat', 4), ('Dog', 4), ('ox', 4), ('bee', 6)"


def giving(*names):
    listed = ", ".join(f"({place}, '{name}')" for place, name in enumerate(names))
    return f"WITH v(i, name) AS (VALUES {listed}) SELECT name FROM v WHERE (SELECT count(*) FROM p) ORDER BY i"


@pytest.mark.parametrize(
    ("tail", "ordered", "right", "wrong"),
    [
        ("ORDER BY legs", True, "ape ox cat Dog bee", "ape ox cat bee Dog"),
        ("order by legs DESC; -- (done", True, "bee Dog ox cat ape", "bee ox ox cat ape"),
        ("ORDER BY legs LIMIT 2", True, "ape ox", "ox ape"),
        ("ORDER BY legs LIMIT 2", False, "ox ape", "ox cat"),
        ("ORDER BY legs /* limit */ LIMIT 2 OFFSET 3", True, "cat bee", "ape bee"),
        ("ORDER BY legs LIMIT 1, 2", True, "ox Dog", "ox ox"),
        ("WHERE name != ' limit ' AND legs = 4 LIMIT 1", False, "ox", "ape"),
        ("ORDER BY (SELECT legs ORDER BY 1), length(name) LIMIT 3", True, "ape ox cat", "ape cat ox"),
        ("ORDER BY legs, name", True, "ape Dog cat ox bee", "ape cat Dog ox bee"),
    ],
)
def test_any_valid_way_to_break_a_tie_passes(tail, ordered, right, wrong):
    spec = SQL(f"SELECT name FROM p {tail}", [PETS], ordered=ordered)
    assert judge(spec, fenced(giving(*right.split()), "sql"))
    assert judge(spec, fenced(giving(*wrong.split()), "sql")).status == "wrong"


def test_a_tie_at_a_limit_may_be_long_and_have_its_columns_swapped():
    script = "CREATE TABLE t AS WITH r(i) AS (SELECT 1 UNION SELECT i + 1 FROM r LIMIT 900) SELECT i, i / 800 k FROM r"
    spec = SQL("SELECT i, k FROM t ORDER BY k LIMIT 1", [script], ordered=True, any_column_order=True)
    assert judge(spec, fenced("SELECT k, i FROM t WHERE i = 400", "sql"))
    assert not judge(spec, fenced("SELECT k, i FROM t WHERE i = 800", "sql"))


ROWS = st.lists(st.tuples(st.integers(0, 2), st.integers(0, 2)), min_size=1, max_size=5)


@given(ROWS, st.integers(0, 2), st.integers(1, 4), st.data())
def test_ties_allow_exactly_the_results_of_some_valid_order(rows, offset, count, data):
    def shown(order):
        return tuple((value,) for _, value in order)

    orders = [order for order in permutations(rows) if all(a[0] <= b[0] for a, b in pairwise(order))]
    valid = {shown(order)[offset : offset + count] for order in orders}
    upwards, downwards = shown(sorted(rows)), shown(sorted(rows, key=lambda row: (row[0], -row[1])))
    height = len(next(iter(valid)))
    ties = ties_in(upwards, downwards, range(offset, offset + height))
    reply = tuple(data.draw(st.lists(st.tuples(st.integers(0, 2)), min_size=height, max_size=height)))
    assert fits_in_order(reply, ties) == (reply in valid)
    assert fits_in_any_order(reply, ties) == (sorted(reply) in map(sorted, valid))
