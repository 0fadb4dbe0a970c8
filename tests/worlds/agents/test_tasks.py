import json
import re
import sqlite3
from contextlib import closing

import gymnasium as gym
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rlvr_envs import generate, score
from rlvr_verifiers.agents.calls import Calls
from rlvr_verifiers.agents.itinerary import Itinerary
from rlvr_verifiers.agents.records import Changes
from tests.helpers import AGENTS, judge, tagged
from tests.worlds.agents.helpers import call, finish, result, started


@pytest.mark.parametrize("name", ["LogInvestigation", "Search", "ToolChain"])
def test_the_answer_is_only_in_the_tools(name):
    env = gym.make(f"rlvr/{name}-v0")
    assert not any(str(env.reset(seed=seed)).count(env.unwrapped.problem.answer) for seed in range(30))


ODD = st.one_of(
    st.text(st.characters(), max_size=12),
    st.sampled_from(["", ".", "../x", "/", "tests", "README.md/x", "a" * 300, '"', "NEAR(", "\0", "card", "*"]),
    st.integers(),
    st.floats(),
    st.lists(st.text(max_size=2), max_size=2),
)


@pytest.mark.parametrize("env_id", [env_id for env_id in AGENTS if "FeatureAdd" not in env_id])
def test_any_arguments_get_an_observation(env_id):
    env = gym.make(env_id, max_turns=10**6)
    tools = [each["function"] for each in env.reset(seed=0)[1]["tools"]]

    @given(st.sampled_from([each for each in tools if each["name"] not in ("submit", "run_tests", "shell")]), st.data())
    @settings(max_examples=120)
    def attempt(tool, data):
        text = result(env, tool["name"], **{key: data.draw(ODD) for key in tool["parameters"]["properties"]})
        assert text.encode() and len(text) < 6_100

    attempt()
    assert env.unwrapped.settle()[4]["outcome"] in ("empty", "failing", "unsubmitted")


def test_search_ranks_rare_words_first_and_sql_cannot_write():
    env = started("Search")
    name = re.search(r"(\w+)\? The answer", env.unwrapped.problem.prompt)[1]
    assert name in result(env, "search", query=f"the of {name} was").splitlines()[0]
    env = started("LogInvestigation")
    table = re.search(r"TABLE (\w+)", env.unwrapped.problem.prompt)[1]
    assert "Only one SELECT" in result(env, "query", sql=f"DELETE FROM {table}")
    assert "rows cut" in result(env, "query", sql=f"SELECT 1 FROM {table} a, {table} b")


def test_dumping_everything_earns_no_credit():
    env = started("Search", difficulty=0)
    for first in range(1, 145, 48):
        env.step("".join(call("read", document_id=number) for number in range(first, first + 48)))
    assert env.step(call("submit", answer="x"))[1] == 0


def test_no_table_of_the_logs_can_be_skipped():
    for problem in generate("LogInvestigation", 5, difficulty=5):
        args = problem.verifier["args"]
        with closing(sqlite3.connect(":memory:")) as database:
            database.executescript(args["data"]["script"])
            sql, key = args["plan"][-1][1]["sql"], args["trail"][-2]
            keys = set(re.findall(rf"{key[:-5]}\d+", args["data"]["script"]))
            assert [
                each for each in keys if database.execute(sql.replace(key, each)).fetchone() == (problem.answer,)
            ] == [key]


def test_a_reply_of_calls_is_scored_as_one_turn():
    [problem] = generate("FunctionCall", 1, difficulty=4)
    assert score(problem, "".join(call(name, **arguments) for name, arguments in json.loads(problem.answer)))


def test_where_no_tool_fits_only_calling_none_wins():
    problem = next(each for each in generate("FunctionCall", 200, difficulty=0) if each.answer == "[]")
    name, (_, parameters) = next(iter(problem.verifier["args"]["data"]["tools"].items()))
    values = {"integer": 1, "string": "x", "strings": [], "boolean": True}
    wrong = call(name, **{each["name"]: values.get(str(each["type"]), "low") for each in parameters})
    assert score(problem, [call("submit")]).reward == 1
    assert score(problem, [wrong + call("submit")]).reward == 0


def test_dense_reward_for_calls_is_toolrls():
    rules = Calls({}, [("a", {"x": 1, "y": 2}), ("b", {"x": 3})])

    def reward(*made):
        return judge(rules, tagged(json.dumps(made)), reward="dense").reward

    assert reward(("b", {"x": 3}), ("a", {"y": 2, "x": 1})) == 1
    # The most is 1 for the names, 1 + 2 for the first call and 1 + 1 for the second.
    assert reward(("a", {"x": 1, "y": 0}), ("b", {"x": 3})) == pytest.approx(5 / 6)
    assert reward(("a", {"x": 1, "z": 2}), ("c", {"x": 3})) == pytest.approx((1 / 3 + 1 / 3 + 1) / 6)
    assert reward(*[("b", {"x": n}) for n in range(10)]) < reward(("b", {"x": 0}))


def test_a_change_beyond_the_request_loses_and_an_undone_one_does_not():
    rules = Changes({}, [], {"A": {"x": 1}, "B": {"x": 2}})
    rewards = [
        judge(rules, tagged(made), reward="dense").reward for made in ('{"A": {"x": 1}}', '{"A": {"x": 1}, "C": {}}')
    ]
    assert rewards == [0.5, 0]
    env = started("StoreOps")
    data = env.unwrapped.problem.verifier["args"]["data"]
    key, order = next((key, each) for key, each in data["orders"].items() if each["customer_id"] != data["caller"])
    for address in ("Elsewhere", order["address"]):
        result(env, "change_address", order_id=key, address=address)
    assert finish(env)[1][4]["correct"]


TRIPS = {
    **{key: ["H", "A", 1, hour, price] for key, hour, price in (("out", 9, 10), ("early", 5, 1), ("dear", 9, 99))},
    "on": ["A", "B", 3, 9, 10],
    "late": ["A", "B", 4, 9, 1],
    "back": ["B", "H", 4, 9, 10],
    "short": ["A", "H", 3, 9, 1],
}
HOTELS = {"a": ["A", 3, 10], "a2": ["A", 4, 10], "b": ["B", 3, 10], "hut": ["B", 1, 1]}


@pytest.mark.parametrize(
    ("trips", "stays", "feedback"),
    [
        ("back on out", "b31 a12", "Correct"),
        ("out on back", "a11 a221 b31", "Correct"),
        ("out back", "a12 b31", "join up"),
        ("out short", "a12", "each city once"),
        ("out late back", "a12 b31", "number of nights"),
        ("early on back", "a12 b31", "too early"),
        ("out on back", "a12", "exactly one hotel"),
        ("out on back", "a13", "exactly one hotel"),
        ("out on back", "a12 hut31", "too few stars"),
        ("dear on back", "a12 b31", "over budget"),
        ("out on lost", "a12 b31", "unknown id"),
    ],
)
def test_the_rules_of_a_tour(trips, stays, feedback):
    bookings = json.dumps([*trips.split(), *([stay[:-2], int(stay[-2]), int(stay[-1])] for stay in stays.split())])

    def verdict(meeting):
        return judge(
            Itinerary({"trips": TRIPS, "hotels": HOTELS}, [], "H", {"A": 2, "B": 1}, 8, 2, 60, meeting),
            tagged(bookings),
        )

    assert feedback in verdict(("A", 2)).feedback and not verdict(("B", 2))
