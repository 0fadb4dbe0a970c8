"""The quick propagation that sifts the marking puzzles must be sound, and the sifting must do what its knobs say."""

from itertools import groupby, product

import pytest

from rlvr_envs.core.registry import find
from rlvr_generators.grids.hitori_rings import Shading
from rlvr_generators.grids.lattice import cells_in, lattice, mask_of
from rlvr_generators.grids.puzzle import BROKEN
from rlvr_generators.knobs import configure
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.grids.campsite import CampsitePuzzle
from rlvr_generators.strategies.grids.connection import connection, pinched
from rlvr_generators.strategies.grids.guessing import Player
from rlvr_generators.strategies.grids.nonogram import NonogramPuzzle
from rlvr_generators.strategies.grids.norinori import NorinoriPuzzle

UNIQUE = ["Campsite", "Hitori", "LightUp", "Nonogram", "Norinori", "Nurikabe", "Slant", "StarBattle"]


def draft_of(name, level, seed=0, **knobs):
    return configure(find(name).task_class(), level, knobs).generate(Rng(seed))


def count_solutions(puzzle, ignored, most):
    with puzzle.rules(ignored) as rules:
        return sum(rules.has_another_solution(len(puzzle.grid.cells)) for _ in range(most))


@pytest.mark.parametrize("name", UNIQUE)
def test_a_deep_puzzle_stalls_propagation_which_never_rejects_its_one_solution(name):
    draft = draft_of(name, 5)
    puzzle, player = draft.facts, Player(draft.facts)
    solution = puzzle.any_solution("", Rng(0))
    assert count_solutions(puzzle, "", 2) == 1 and draft.verifier.check(puzzle.answer(solution))
    assert player.undecided(player.start)

    def rightly(player, state, rng):
        return player.first_cell(state, rng, mark=cells_in(player.undecided(state))[0] in solution)

    assert player.marked(player.play(rightly, Rng(0))) == sorted(solution)


@pytest.mark.parametrize("name", UNIQUE)
def test_each_rule_matters_at_the_default_level(name):
    puzzle = draft_of(name, 2).facts
    assert all(count_solutions(puzzle, kind, 4) == 4 for kind in puzzle.stated_kinds())


def test_a_nonogram_line_yields_all_that_its_shadings_share():
    rows = list(product((0, 1), repeat=6))
    clues = [tuple(len(list(run)) for on, run in groupby(row) if on) for row in rows]
    for clue in set(clues):
        puzzle = NonogramPuzzle(lattice(1, 6), [clue, *[()] * 6])
        fitting = [row for row, other in zip(rows, clues, strict=True) if other == clue and not row[1]]
        always = [cell for cell in range(1, 7) if all(row[cell - 1] for row in fitting)]
        assert puzzle.deduce(0, mask_of([2]))[0] == (mask_of(always) if fitting else BROKEN)


def test_a_full_line_of_tents_clears_the_cells_that_every_placing_touches():
    grid = lattice(4)
    puzzle = CampsitePuzzle(grid, trees=[], counts=[2, *[0] * 7])
    assert puzzle.deduce(0, grid.mask ^ mask_of([1, 2, 4])) == (mask_of([4]), mask_of([5, 6, 7, 8]))
    assert puzzle.deduce(0, grid.mask ^ mask_of([1, 2])) == (BROKEN, BROKEN)


def test_a_region_yields_all_that_its_dominoes_share():
    puzzle = NorinoriPuzzle(lattice(3), [[1, 2, 3]])
    assert puzzle.deduce(0, mask_of([4])) == (mask_of([2]), mask_of([5]))


def test_a_group_must_pass_through_its_only_gap():
    grid = lattice(3)
    needed, out_of_reach = connection(grid, inside=mask_of([1, 9]), outside=mask_of([4, 6]))
    assert set(cells_in(needed)) - {1, 9} == {2, 5, 8} and cells_in(out_of_reach) == [4, 6]
    assert connection(grid, inside=mask_of([1, 9]), outside=mask_of([4, 5, 6])) == (BROKEN, BROKEN)


def test_a_small_grid_is_not_sifted_unless_the_user_asks():
    campsite = find("Campsite").task_class()
    assert configure(campsite, 9, {"size": 4}).foiled_guessers == 0
    assert draft_of("Campsite", 9, size=3, foiled_guessers=50).answer


@pytest.mark.parametrize("name", UNIQUE)
def test_stopping_at_the_first_mistake_changes_no_outcome(name):
    task = configure(find(name).task_class(), 4, {})
    draft = task.generate(Rng(0))
    player = Player(draft.facts)
    fatal = player.mistakes(task.solution(draft))
    for seed in range(20):
        assert player.play(Player.any_cell, Rng(seed), fatal=fatal) == player.play(Player.any_cell, Rng(seed))


@pytest.mark.parametrize("guess", [Player.by_pull, Player.fewest_places])
def test_a_guess_does_not_depend_on_the_runs_before_it(guess):
    puzzle = draft_of("Campsite", 4).facts
    practised = Player(puzzle)
    for seed in range(5):
        assert practised.play(guess, Rng(seed), presses_on=True) == Player(puzzle).play(guess, Rng(seed), True)


def test_a_group_can_spare_the_cells_without_which_it_stays_connected():
    grid = lattice(5)
    for seed in range(20):
        group = max(grid.parts(Rng(seed).sample(grid.cells, 18)), key=len)
        assert all(grid.can_spare(mask_of(group), cell) == grid.is_connected({*group} - {cell}) for cell in group)


def test_the_pinched_cells_are_those_that_the_rest_cannot_spare():
    grid = lattice(7)
    for seed in range(40):
        walls = mask_of(Rng(seed).sample(sorted(Shading(grid, Rng(seed)).shaded), 9))
        apart = grid.mask & ~grid.spread(walls)
        needed = [cell for cell in cells_in(apart) if not grid.can_spare(grid.mask ^ walls, cell)]
        assert cells_in(pinched(grid, walls) & apart) == needed


def test_a_hitori_keeps_its_split_when_a_number_that_repeats_nothing_changes():
    invariant = find("Hitori").task_class().at_level(0).invariant
    rest = [[2, 3, 4, 1], [3, 4, 1, 2], [4, 3, 3, 1]]
    assert invariant(([[1, 1, 2, 3], *rest], [])) == invariant(([[1, 1, 2, 4], *rest], []))
    assert invariant(([[1, 1, 2, 3], *rest], [])) != invariant(([[1, 1, 2, 2], *rest], []))
