"""In a strict game, a gamble does not pay, and sound play is never refused."""

from itertools import combinations, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rlvr_envs import generate, score
from rlvr_envs.core.problem import spec_of
from rlvr_envs.worlds.games.guessing import WordleWorld
from rlvr_envs.worlds.games.mastermind import MastermindWorld
from rlvr_envs.worlds.games.minefield import MinesweeperGameWorld
from rlvr_verifiers.rules.games.mastermind import MastermindChecker
from rlvr_verifiers.rules.games.minesweeper_game import MinesweeperGameChecker, around
from rlvr_verifiers.rules.games.wordle import WordleChecker
from rlvr_verifiers.verdict import Wrong
from tests.generators.games.wordle import word_marks
from tests.helpers import tagged

CELLS = list(product(range(1, 5), repeat=2))


@pytest.mark.parametrize(
    ("guess", "strict", "ending"),
    [("blame", True, None), ("match", True, "does not tell"), ("match", False, None), ("latch", True, "G G G G G")],
)
def test_a_wordle_opening_must_tell_all_the_words_apart(guess, strict, ending):
    world = WordleWorld(WordleChecker(["batch", "blame", "latch", "match"], "latch", 2, strict))
    observation = world.act(guess)
    assert ending in observation and world.done if ending else not world.done


@pytest.mark.parametrize("level", [2, 9])
def test_just_one_wordle_opening_is_sure_to_win(level):
    for problem in generate("Wordle", 3, difficulty=level):
        words = problem.verifier["args"]["words"]
        assert sum(len({word_marks(guess, word) for word in words}) == len(words) for guess in words) == 1


def test_a_mastermind_guess_must_fit_the_openings_and_the_later_feedback():
    world = MastermindWorld(MastermindChecker("ABC", "ABB", 3, ["AAA"], strict=True))
    with pytest.raises(Wrong, match="does not fit"):
        world.act("B B B")
    assert world.act("A C C") == "A C C: 1 exact, 0 misplaced."
    with pytest.raises(Wrong, match="does not fit"):
        world.act("A B C")
    assert world.answer == "A C C" and not world.done


@pytest.mark.parametrize(("length", "symbols", "openings"), [(4, 6, 3), (2, 5, 3), (2, 4, 0)])
def test_mastermind_of_any_size_fills_the_test_split(length, symbols, openings):
    [problem] = generate("Mastermind", 1, split="test", length=length, symbols=symbols)
    assert len(problem.verifier["args"].get("openings", ())) == openings


@given(st.lists(st.sampled_from(CELLS), min_size=8, max_size=8, unique=True), st.integers(1, 4))
def test_a_cell_is_a_guess_just_when_some_arrangement_mines_it(cells, count):
    mines, shown = cells[:count], cells[count:]
    field = MinesweeperGameChecker(4, mines, shown[0], 9, strict=True)
    opened = field.opened(shown)
    hidden = [cell for cell in CELLS if cell not in opened]
    possible = {
        mine
        for arrangement in combinations(hidden, count)
        if all(len(set(around(cell, 4)).intersection(arrangement)) == field.counts[cell] for cell in opened)
        for mine in arrangement
    }
    for cell in set(hidden) - set(mines):
        assert bool(field.guessed([cell], shown)) == (cell in possible)


@pytest.mark.parametrize("strict", [False, True])
def test_a_lucky_guess_ends_only_a_strict_minefield(strict):
    world = MinesweeperGameWorld(MinesweeperGameChecker(3, [(1, 2)], (1, 1), 9, strict))
    assert ("could have been a mine" in world.act("(2, 2)")) == world.done == strict


def test_an_unproved_cell_earns_no_credit_and_all_safe_cells_win_in_any_order():
    [problem] = generate("MinesweeperGame", 1, difficulty=5, reward="dense")
    field = spec_of(problem).verifier
    safe = field.read(problem.answer)
    verdict = score(problem, [tagged(str(next(cell for cell in safe if field.guessed([cell]))))])
    assert verdict.reward == 0 and "not proved safe" in verdict.feedback
    assert score(problem, [tagged(", ".join(map(str, reversed(safe))))])


def test_a_scattered_start_proves_one_or_two_cells_safe():
    for problem in generate("MinesweeperGame", 3, difficulty=5):
        field = spec_of(problem).verifier
        assert field.opened([]) == {field.first, *field.also_open}
        beside_a_number = {cell for place in field.opened([]) for cell in around(place, field.size)}
        hidden = beside_a_number.intersection(field.counts) - field.opened([])
        assert sum(not field.guessed([cell]) for cell in hidden) in (1, 2)


@pytest.mark.parametrize("knobs", [{"size": 12}, {"mines": 5}, {"case_splits": 0}, {"scattered": False}])
def test_other_knobs_give_an_ordinary_opening(knobs):
    [problem] = generate("MinesweeperGame", 1, difficulty=5, **knobs)
    assert "also_open" not in problem.verifier["args"]


def test_a_minefield_cannot_start_with_an_open_mine():
    with pytest.raises(ValueError, match="start open must be safe"):
        MinesweeperGameChecker(3, [(1, 2)], (1, 1), 9, also_open=[(1, 2)]).validate()
