from dataclasses import dataclass

import pytest

from rlvr_envs import Draft, LevelTable, RlvrError, Task, generate, knob, register
from rlvr_verifiers import Number


@dataclass(frozen=True)
class Sum(Task):
    terms: int = knob("terms", low=2, high=9)
    negative: bool = knob("the terms are negative")
    largest: int = knob("the largest term", low=1, default=999)

    def generate(self, rng):
        terms = [rng.between(1, self.largest) * (-1 if self.negative else 1) for _ in range(self.terms)]
        return Draft(f"Add {terms}.", terms, str(sum(terms)), Number(sum(terms)))


def with_levels(**attributes):
    return type("Sum", (Sum,), attributes)


def test_columns_are_matched_by_name_and_set_the_highest_level(scratch_registry):
    task = with_levels(levels=LevelTable(negative=lambda level: level >= 1, terms=(2, 3, 5)))
    assert [task.at_level(level) for level in range(3)] == [task(2, False), task(3, True), task(5, True)]
    register("test/Sum-v0", task)
    assert generate("test/Sum-v0", 1, difficulty=2)[0].prompt.count("-") == 5
    with pytest.raises(RlvrError, match="difficulty must be 0 to 2"):
        generate("test/Sum-v0", 1, difficulty=3)


def test_functions_alone_keep_the_highest_level():
    task = with_levels(levels=LevelTable(terms=lambda level: 2 + level, negative=bool))
    assert task.max_level == 9 and task.at_level(9) == task(11, True)


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"terms": (2, 3, 4), "negative": (False, True)}, "terms has 3, negative has 2"),
        ({"terms": (2, 3), "negative": False}, "negative must be a list of values or a function"),
        ({"terms": "23", "negative": bool}, "terms must be a list"),
        ({"terms": (), "negative": bool}, "terms must be a list"),
        ({"term": (2, 3), "negative": bool}, "set 'term', but its knobs are terms, negative, largest"),
        ({"terms": (2, 3)}, "must set 'negative'"),
        ({"terms": (2,), "negative": bool}, "from 0 to 0, so there is no 1"),
    ],
)
def test_a_faulty_table_names_its_fault(columns, message):
    with pytest.raises(RlvrError, match=message):
        with_levels(levels=LevelTable(**columns)).at_level(1)


def test_a_task_without_levels_is_told_how_to_get_them():
    with pytest.raises(RlvrError, match=r"Sum must set `levels = LevelTable"):
        Sum.at_level(0)
