"""What the catalogue's tasks promise beyond being solvable."""

import re
from itertools import islice

import gymnasium as gym
import pytest

from rlvr_envs import generate, score
from rlvr_envs.core.registry import find
from rlvr_envs.sources.source import Source
from rlvr_envs.worlds.games.guessing import GuessNumberWorld
from rlvr_generators.games.sweeping import Sweep
from rlvr_generators.math.arithmetic import Arithmetic
from rlvr_generators.math.number_theory import NumberTheory
from rlvr_generators.parts import parts_in_split, split_of_part
from rlvr_generators.rng import Rng
from rlvr_verifiers.rules.games.guess_number import GuessNumberChecker
from tests.generators.games.wordle import sure_guess
from tests.generators.planning.hamiltonian import hamiltonian
from tests.generators.planning.hanoi import hanoi
from tests.generators.planning.mate_in_one import chess_board
from tests.generators.planning.tic_tac_toe import move_values
from tests.helpers import GAMES, PUZZLES, tagged


@pytest.mark.parametrize("env_id", PUZZLES + GAMES)
def test_an_id_has_one_spec(env_id):
    source, specs = Source(find(env_id), 0), {}
    for drawn in islice(source.draws(0, 0), 150):
        spec = drawn.draft.verifier.to_args()
        assert specs.setdefault(drawn.id, spec) == spec, drawn.draft.question


def test_a_move_pays_exactly_if_an_independent_chess_library_calls_it_mate():
    for problem in generate("MateInOne", 12, difficulty=range(10)):
        board = chess_board(problem.prompt)
        for move in board.legal_moves:
            assert score(problem, tagged(move.uci())).correct == board.san(move).endswith("#")


def test_a_mark_pays_exactly_if_minimax_calls_it_best():
    for problem in generate("TicTacToe", 12, difficulty=[0, 1, 2]):
        values = move_values(problem.prompt)
        assert all(score(problem, tagged(cell)).correct == (values[cell] == max(values.values())) for cell in values)


def test_hanois_reference_is_a_shortest_plan():
    for problem in generate("Hanoi", 40, difficulty=range(3)):
        assert problem.answer.count(",") == hanoi(problem.prompt).count(",")


@pytest.mark.parametrize("name", ["HamiltonianPath", "HamiltonianCycle"])
def test_a_graph_may_be_nothing_but_its_route(name):
    [problem] = generate(name, 1, extra_percent=0)
    assert score(problem, tagged(hamiltonian(problem.prompt)))


def test_wordle_needs_no_luck_for_any_secret():
    for problem in generate("Wordle", 10, difficulty=range(5)):
        assert sure_guess(problem.verifier["args"]["words"], problem.verifier["args"]["max_turns"])


@pytest.mark.parametrize(("level", "needs_a_case_split"), [(0, False), (3, False), (4, True), (5, True)])
def test_a_minefield_needs_no_guess(level, needs_a_case_split):
    for problem in generate("MinesweeperGame", 3, difficulty=level):
        args = problem.verifier["args"]
        start, mines = (
            sum(1 << (row - 1) * args["size"] + column - 1 for row, column in places)
            for places in ([args["first"], *args.get("also_open", ())], args["mines"])
        )
        sweep = Sweep(args["size"])
        sweep.open(start, mines)
        assert sweep.clear(mines, "overlapping numbers") != needs_a_case_split
        assert sweep.clear(mines, "case splits")


@pytest.mark.parametrize("offset", [-1, 0, 1])
def test_a_strict_guess_loses_just_when_it_gives_up_a_sure_win(offset):
    world = GuessNumberWorld(GuessNumberChecker(1, 15, 1, 4, strict=True))
    assert ("lower" in world.act(str(8 + offset))) == (offset == 0) != world.done


def test_a_right_guess_wins_a_strict_game_at_any_time():
    assert GuessNumberWorld(GuessNumberChecker(1, 15, 1, 4, strict=True)).act("1") == "It is 1."


def test_the_parts_of_a_composite_problem_lie_in_its_split():
    for task in (Arithmetic.at_level(0), NumberTheory.at_level(1)):
        for split in ("train", "validation", "test"):
            parts = islice(parts_in_split(Rng(0), [task], split), 10)
            assert {split_of_part(task, part.identity) for part in parts} == {split}
    for name in ("Arithmetic", "NumberTheory", "Recurrence"):
        source = Source(find(name))
        assert all(split_of_part(source.task, d.draft.identity) == d.split for d in islice(source.draws(0, 0), 30))


@pytest.mark.parametrize(
    ("one", "other", "pattern"),
    [
        (
            ("FindError", {"steps": 2, "digits": 1}),
            ("Arithmetic", {"operations": 2, "digits": 1}),
            r"(?:out|is) (.*?)(?: in|\?)",
        ),
        (
            ("Game24", {"numbers": 3}),
            ("Countdown", {"numbers": 3, "largest": 13, "target_digits": 2}),
            r"equals (.*)\.",
        ),
        (("SokobanGame", {}), ("Sokoban", {}), r"(?s)\n\n(#.*#)"),
    ],
    ids=lambda value: value[0] if isinstance(value, tuple) else "",
)
def test_siblings_agree_on_splits(one, other, pattern):
    def splits(name, knobs):
        draws = islice(Source(find(name), 0, knobs=knobs).draws(0, 0), 3_000)
        return {re.search(pattern, drawn.draft.question)[1]: drawn.split for drawn in draws}

    first, second = splits(*one), splits(*other)
    shared = first.keys() & second.keys()
    assert shared and all(first[key] == second[key] for key in shared)


def test_sokoban_can_restart_and_a_bad_turn_changes_nothing():
    env = gym.make("rlvr/SokobanGame-v0", difficulty=3)
    env.reset(seed=0)
    plan = env.unwrapped.problem.answer
    assert "Nothing has changed" in env.step(tagged(plan[0] + " U" * 20))[0]
    board = env.step(tagged(plan[0]))[0].split("\n\n")[0]
    assert env.step(tagged(f"Restart, {plan[0]}"))[0].startswith(board)
    assert env.step(env.unwrapped.oracle())[1:3] == (1, True)


def test_a_mine_ends_the_game_even_among_all_the_safe_cells():
    env = gym.make("rlvr/MinesweeperGame-v0", reward="dense")
    env.reset(seed=0)
    problem = env.unwrapped.problem
    assert env.step(tagged(f"{problem.answer}, {problem.verifier['args']['mines'][0]}"))[1:3] == (0, True)
