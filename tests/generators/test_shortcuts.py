"""At the default level, skipping the work that a task is meant to teach wins at most a tenth of its problems."""

import re
from collections import Counter
from functools import cache, partial
from itertools import accumulate, pairwise
from operator import itemgetter

import pytest

from rlvr_envs import generate, score
from tests.generators.solvers import language, logic, mathematics, planning
from tests.generators.solvers.shared import commas, grab, ints, items, split
from tests.helpers import tagged

SHORTCUTS = []
"""Pairs of an env's name and a function from its prompt to an answer."""


def on(*names):
    def register(shortcut):
        SHORTCUTS.extend((name, shortcut) for name in names)
        return shortcut

    return register


def without_items(prompt, kept):
    """Keeps the numbered lines in the slice `kept`."""
    lines = re.findall(r"^\d+\. .*\n", prompt, re.MULTILINE)
    return prompt.replace("".join(lines), "".join(lines[kept]))


def brackets_in(prompt):
    return prompt.split("\n\n")[1].split()


def closers_after_closers(prompt):
    return [at for at, pair in enumerate(pairwise(brackets_in(prompt)), 2) if set(pair) <= set(")]>")]


@on("DyckErrors")
def first_closer_after_a_closer(prompt):
    return closers_after_closers(prompt)[0]


@on("DyckErrors")
def last_closer_after_a_closer(prompt):
    return closers_after_closers(prompt)[-1]


@on("DyckErrors")
def count_each_kind(prompt):
    brackets = brackets_in(prompt)
    depths = [accumulate((b == one) - (b == other) for b in brackets) for one, other in ("()", "[]", "<>")]
    return next((at for at, each in enumerate(zip(*depths, strict=True), 1) if min(each) < 0), 0)


@on("DyckErrors")
def look_past_one_pair(prompt):
    found = re.search(r"\(\.\.[\]>]|\[\.\.[)>]|<\.\.[)\]]", re.sub(r"\(\)|\[\]|<>", "..", "".join(brackets_in(prompt))))
    return found.end() if found else 0


@on("FindError")
def check_last_digits(prompt):
    return logic.find_error(prompt, compared=lambda value: value % 10)


@on("WordSorting")
def usual_alphabet(prompt):
    return commas(sorted(grab("these words: (.*)", prompt).split(", ")))


@on("ObjectCounting")
def count_purchases_only(prompt):
    return language.object_counting(re.sub("sells|gives", "keeps", prompt))


@on("ObjectProperties")
def skip_the_edits(prompt):
    return logic.object_properties(without_items(prompt, slice(0)))


@on("ObjectProperties")
def last_edit_only(prompt):
    return logic.object_properties(without_items(prompt, slice(-1, None)))


@on("ObjectProperties")
def additions_only(prompt):
    return logic.object_properties(re.sub(r"(?m)^\d+\. (?!Put in \d).*\n", "", prompt))


@on("TableQuery")
def skip_the_steps(prompt):
    return language.table_query(without_items(prompt, slice(0)))


@on("TableQuery")
def last_step_only(prompt):
    return language.table_query(without_items(prompt, slice(-1, None)))


@on("BuggyTable")
def skip_the_repairs(prompt):
    return language.buggy_table(without_items(prompt, slice(-1, None)))


@on("GoodsExchange")
def plain_swaps_only(prompt):
    return logic.goods_exchange(re.sub(r"(?m)^\d+\. .*\bthe\b.*\n", "", prompt))


@on("RuleChaining")
def trust_frequent_conditions(prompt):
    rules = [(split(needs), result) for needs, result in re.findall(r"that is (.*) is (\w+)\.", prompt)]
    uses = Counter(word for needs, _ in rules for word in needs)
    likely = {result for needs, result in rules if all(uses[word] > 1 for word in needs)}
    return commas(word for word in split(grab(r"creature be: (.*)\?", prompt)) if word in likely)


@on("RuleChaining")
def read_and_as_or(prompt):
    return logic.rule_chaining(
        re.sub(r"that is (\w+) and (\w+) is (\w+)\.", r"that is \1 is \3. \nthat is \2 is \3.", prompt)
    )


@on("LongContext")
def last_hop_only(prompt):
    relation = grab(r"Who is the (\w+)", prompt)
    return next(iter(re.findall(rf"{relation} (?:of \w+ )?is (\w+)", prompt)), "nobody")


@on("MeetingSchedule")
def ignore_the_habits(prompt):
    return planning.meeting_schedule(re.sub(r", (by a clock|and stays busy|but will skip).*", "", prompt))


@on("Knapsack")
def best_value_for_weight(prompt):
    room, chosen = int(grab(r"at most (\d+)", prompt)), []
    for number, (weight, _) in sorted(enumerate(map(ints, items(prompt)), 1), key=lambda item: item[1][0] / item[1][1]):
        if weight <= room:
            room, chosen = room - weight, [*chosen, number]
    return commas(chosen)


@on("ShortestPath")
def fewest_edges(prompt):
    return planning.shortest_path(re.sub(r"\(\d+\)", "(1)", prompt))


@on("CityNavigation")
def fewest_streets(prompt):
    return planning.city_navigation(re.sub(r"\d+ m", "1 m", prompt))


@on("HamiltonianPath", "HamiltonianCycle")
def always_the_lowest_neighbour(prompt):
    edges, path = [set(map(int, pair)) for pair in re.findall(r"(\d+)-(\d+)", prompt)], [1]
    while options := [vertex for edge in edges if path[-1] in edge for vertex in edge if vertex not in path]:
        path.append(min(options))
    return commas(path)


@on("Stoichiometry")
def skip_the_balancing(prompt):
    return mathematics.stoichiometry(prompt, balanced=False)


@cache
def problems_of(name):
    return generate(name, 150)


@pytest.mark.parametrize(("name", "shortcut"), SHORTCUTS)
def test_a_shortcut_seldom_wins(name, shortcut):
    verdicts = [score(problem, tagged(shortcut(problem.prompt))) for problem in problems_of(name)]
    assert sum(verdict.status == "wrong" for verdict in verdicts) > 100  # It is read as an answer.
    assert sum(map(bool, verdicts)) <= 15


@pytest.mark.parametrize("limiting", [itemgetter(0), partial(min, key=itemgetter(1))], ids=["first", "lighter"])
def test_a_guess_at_the_limiting_reactant_is_near_a_coin_toss(limiting):
    problems = problems_of("Stoichiometry")
    wins = sum(
        bool(score(each, tagged(mathematics.stoichiometry(each.prompt, limiting=limiting)))) for each in problems
    )
    assert 0.33 < wins / len(problems) < 0.67
