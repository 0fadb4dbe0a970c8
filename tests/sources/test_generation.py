"""Problems are reproducible, distinct, and in one split each."""

import random
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import islice

import pytest

from rlvr_envs import Draft, RlvrError, Task, generate, knob, register, score
from rlvr_envs.core.registry import find
from rlvr_envs.sources.generation import Generated, sources_for
from rlvr_envs.sources.source import Source
from rlvr_verifiers import Number
from tests.helpers import ALL, CODE, PUZZLES, tagged


def ids(problems):
    return {problem.id for problem in problems}


@pytest.mark.every_env
@pytest.mark.parametrize(("env_ids", "count"), [(PUZZLES, 500), (CODE, 14)], ids=["puzzles", "code"])
def test_train_and_test_share_nothing_and_every_reference_scores(env_ids, count):
    train = generate(env_ids, 3 * count, difficulty=range(5))
    test = generate(env_ids, count, difficulty=range(5), split="test")
    assert len(ids(train + test)) == len({problem.prompt for problem in train + test}) == 4 * count
    assert all(score(problem.to_row(), tagged(problem.answer)).reward == 1 for problem in train + test)


def test_a_small_level_is_divided_among_the_splits_whatever_the_seed():
    train, validation, test = (
        ids(generate("Arithmetic", count, difficulty=0, split=split, seed=seed))
        for seed, (split, count) in enumerate([("train", 900), ("validation", 100), ("test", 100)])
    )
    assert len(train | validation | test) == 1_100


def test_siblings_put_a_maze_in_the_same_split():
    def splits(name):
        draws = Source(find(name), knobs={"moves": 2, "bends": 1, "size": 5}).draws(0, 0)
        return {tuple(drawn.draft.identity): drawn for drawn in islice(draws, 600)}

    maze, walk = splits("Maze"), splits("MazeWalk")
    shared = maze.keys() & walk.keys()
    assert len(shared) > 30 and {maze[rows].split for rows in shared} == {"train", "validation", "test"}
    assert all(maze[rows].split == walk[rows].split and maze[rows].id != walk[rows].id for rows in shared)


def test_neighbouring_seeds_are_unrelated():
    assert not ids(generate("Sudoku", 100, seed=1)) & ids(generate("Sudoku", 100, seed=2))


def test_a_level_is_only_a_preset_and_the_format_only_wording():
    expected = ids(generate("Zebra", 5, difficulty=3))
    assert ids(generate("Zebra", 5, difficulty=0, houses=5, attributes=4)) == expected
    assert ids(generate("Zebra", 5, difficulty=3, answer_format="plain", reward="dense")) == expected


@pytest.mark.every_env
def test_threads_and_global_randomness_change_nothing():
    state, expected = random.getstate(), generate(ALL, len(ALL), difficulty=1)
    assert random.getstate() == state
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda _: generate(ALL, len(ALL), difficulty=1), range(4))) == [expected] * 4


def test_count_is_the_total_and_also_a_knob():
    assert len(generate("Maze", count=3)) == 3
    [problem] = generate("OrderStatistic", 1, count=5)
    assert problem.prompt.splitlines()[0].count(",") == 4


@pytest.mark.parametrize("arguments", [{"seed": -1}, {"seed": None}, {"difficulty": []}, {"difficulty": "x"}, {"n": 1}])
def test_bad_arguments_raise(arguments):
    with pytest.raises(RlvrError):
        generate("Maze", 1, **arguments)


@dataclass(frozen=True)
class Lopsided(Task):
    """30% of its problems are of a class that takes many more tries to make."""

    choices: int = knob("distinct problems", low=1)

    @classmethod
    def at_level(cls, level):
        return cls(10**9)

    def generate(self, rng):
        rare = rng.chance(0.3)
        next(attempt for attempt in self.attempts() if not rare or rng.chance(0.1))
        number = rng.below(self.choices)
        return Draft(f"{number}?", number, str(int(rare)), Number(int(rare)))


def test_retries_and_the_split_filter_keep_a_stated_mix(scratch_registry):
    register("test/Lopsided-v0", Lopsided)
    answers = [int(problem.answer) for problem in generate("Lopsided", 2_000, split="test")]
    assert sum(answers) / len(answers) == pytest.approx(0.3, abs=0.03)


def test_running_out_of_problems_says_so(scratch_registry):
    register("test/Lopsided-v0", Lopsided)
    with pytest.raises(RlvrError, match=r"only \d of 10 distinct problems found: test/Lopsided-v0 .*choices=6"):
        generate("Lopsided", 10, choices=6)


def test_impossible_knobs_give_up():
    with pytest.raises(RlvrError, match="no problem in 5,000 attempts"):
        generate("Countdown", 1, target_digits=15)


@pytest.mark.parametrize("split", ["train", "test"])
@pytest.mark.parametrize("count", [0, 1, 17, 75])
def test_drawing_in_blocks_gives_the_same_problems_as_drawing_one_by_one(split, count):
    sources = sources_for(["arithmetic:0", "numbertheory:0-1"], 2, {}, split=split)
    generated = Generated(sources, seed=3)
    assert generated.listed(count) == list(generated.distinct(count, set()))
