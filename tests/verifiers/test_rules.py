"""Each rule checker takes every valid answer, and has one rejected reply for each rule."""

import pytest

from rlvr_verifiers.rules.games.mastermind import MastermindChecker
from rlvr_verifiers.rules.games.maze_walk import MazeWalkChecker
from rlvr_verifiers.rules.logic.sat import SATChecker
from rlvr_verifiers.rules.math.countdown import CountdownChecker
from rlvr_verifiers.rules.planning.graph_coloring import GraphColoringChecker
from rlvr_verifiers.rules.planning.maze import MazeChecker
from rlvr_verifiers.rules.planning.sokoban import SokobanChecker
from tests.helpers import judge, tagged

COUNTDOWN = CountdownChecker([3, 8, 5], 29)
MAZE = MazeChecker(["S.#", "..#", "#.G"])
WALK = MazeWalkChecker(MAZE.rows, max_turns=6, sight=1)
SAT = SATChecker(3, [[1, 2], [-1, 3], [-2, -3]])
COLORING = GraphColoringChecker(4, 3, [(1, 2), (2, 3), (1, 3), (3, 4)])
SOKOBAN = SokobanChecker(["#######", "#PB.T.#", "#.B...#", "#.T...#", "#######"])
CODE = MastermindChecker("ABC", "ABB", 5)

VALID = [
    (COUNTDOWN, ["3*8+5", "5 + 8 × 3", r"(3 \times 8) + 5 = 29", "29 = 3x8+5", r"\left(8\cdot3\right)+5", "3(8)+5"]),
    (COUNTDOWN, [r"3 \ast 8 + 5", r"\{3 \* 8\} + 5", "3*8+5 = 24+5 = 29"]),
    (SAT, [r"T\:F\:T", r"\text{T}\enspace\text{F}\hspace{2pt}\text{T}"]),
    (CountdownChecker([3, 3, 8, 8], 24), ["8/(3-8/3)", r"\frac{8}{3-\frac{8}{3}}", "8 ÷ [3 − 8 ÷ 3]"]),
    (MAZE, ["right, down, down, right", "D R D R", "drdr", "['Down', 'Right', 'Down', 'Right']", "R → D → D → R"]),
    (WALK, ["R D D R", "R L R D D R"]),
    (SAT, ["T F T", "F T F", "true, false, true", "101", "TFT", "x3=T, x1=T, x2=F", "x_{1} = 0, x_2 = 1, x_3 = 0"]),
    (COLORING, ["1 2 3 1", "3, 1, 2, 3", "[1,2,3,2]", "1231", '{"4": 1, "1": 1, "2": 2, "3": 3}']),
    (COLORING, ["Vertex 1: color 1\nVertex 2: color 2\nVertex 3: color 3\nVertex 4: color 1"]),
    (SOKOBAN, ["R R L D", "right, down, up, right", "RRLDU"]),
    (CODE, ["A B B", "abb", "A, B, B"]),
]
BROKEN_RULES = [
    (COUNTDOWN, "30-1", "exactly once"),
    (COUNTDOWN, "29", "exactly once"),
    (COUNTDOWN, "3*8+5+3-3", "exactly once"),
    (CountdownChecker([3, 8, 5], 24), "3*8", "exactly once"),
    (CountdownChecker([3, 8, 5], 43), "38+5", "exactly once"),
    (COUNTDOWN, "3+8+5", "equals 16"),
    (COUNTDOWN, "3+8+5 = 29", "equals 16"),
    (COUNTDOWN, "3+8+5 = 3*8+5", "equals 16"),
    (CountdownChecker([2, 3], 8), "2**3", "out of place"),
    (CountdownChecker([2, 3], 8), "2^3", "out of place"),
    (CountdownChecker([7, 2], 3), "7//2", "out of place"),
    (CountdownChecker([3, 3, 5], 5), "5/(3-3)", "divides by zero"),
    (COUNTDOWN, "(3*8+5", "incomplete"),
    (MAZE, "R R", "hits a wall"),
    (MAZE, "U", "leaves the maze"),
    (MAZE, "R L R D D R", "not on a shortest path"),
    (MAZE, "R D D R L", "not on a shortest path"),
    (MAZE, "R D D", "stops before"),
    (MAZE, "4", "not up, down"),
    (WALK, "R L R L R D D R", "more than 6 turns"),
    (WALK, "R R D D R", "hits a wall"),
    (WALK, "R D", "did not reach"),
    (SAT, "T T T", "Clause 3 is false"),
    (SAT, "T F", "one value for each"),
    (SAT, "T F maybe", "neither T nor F"),
    (SAT, "x1=T, x1=F, x2=F, x3=T", "given twice"),
    (SAT, "x1=T, x2=F, x4=T", "not a variable"),
    (COLORING, "1 2 3 3", "Vertices 3 and 4"),
    (COLORING, "1 2 3 4", "not a color"),
    (COLORING, "1 2 3", "one value for each"),
    (COLORING, "1: 2, 3: 1", "one value for each"),
    (SOKOBAN, "U R R L D", "walks into a wall"),
    (SOKOBAN, "R R R R", "box into a wall"),
    (SokobanChecker(["#######", "#PBBTT#", "#######"]), "R R", "into another box"),
    (SOKOBAN, "R R", "Not every box"),
    (SOKOBAN, "R D U R R", "Not every box"),
    (CODE, "B B A", "not found"),
    (CODE, "A B", "not a possible code"),
    (CODE, "A B B, A B C", "not a possible code"),
    (CODE, "A B Z", "not a possible code"),
]


@pytest.mark.parametrize(("verifier", "answer"), [(v, answer) for v, answers in VALID for answer in answers])
def test_every_valid_answer_passes(verifier, answer):
    assert judge(verifier, tagged(answer)).reward == 1


@pytest.mark.parametrize(("verifier", "answer", "feedback"), BROKEN_RULES)
def test_feedback_names_the_broken_rule(verifier, answer, feedback):
    verdict = judge(verifier, tagged(answer))
    assert (verdict.status, verdict.reward) == ("wrong", 0)
    assert feedback in verdict.feedback


@pytest.mark.parametrize(
    ("verifier", "answer", "credit"),
    [
        (MAZE, "R D U", 2 / 4),
        (MAZE, "R D D R L R L R", 4 / 8),
        (MAZE, "L D D R", 0),
        (WALK, "R D D", 3 / 4),
        (WALK, "R L", 0),
        (SOKOBAN, "R R", 1 / 2),
        (SOKOBAN, "R R L D U U", 1 / 2),
        (SOKOBAN, "D", 0),
        (COLORING, "1 2 3 3", 1 / 4),
        (COLORING, "1 1 1 1", 0),
        (SATChecker(8, [[n] for n in range(1, 9)]), "T T T T T T F F", 1 / 2),
        (CODE, "A B C", 1 / 2),
        (CODE, "A A A", 0),
    ],
)
def test_dense_reward(verifier, answer, credit):
    assert judge(verifier, tagged(answer), reward="dense").reward == pytest.approx(credit)


@pytest.mark.parametrize(("guess", "feedback"), [("BBA", (1, 2)), ("BAA", (0, 2)), ("AAA", (1, 0)), ("CCC", (0, 0))])
def test_mastermind_matches_each_letter_once(guess, feedback):
    assert CODE.compare(guess) == feedback


def test_unmarked_moves_are_the_run_that_ends_the_reply():
    assert judge(MAZE, "Left is a wall, so I go right, down, down, then right.", answer_format="plain")
    assert judge(MAZE, "Moves:\nright\ndown\ndown\nright", answer_format="plain")
    assert judge(MAZE, "Moves:\n1. right\n2. down\n3. down\n4. right", answer_format="plain")
    assert judge(MAZE, "I am not sure what is right here", answer_format="plain").status == "no_answer"


def test_a_walk_with_a_sight_that_would_take_seconds_to_draw_is_refused():
    with pytest.raises(ValueError, match="sight"):
        judge(MazeWalkChecker(MAZE.rows, max_turns=6, sight=900), tagged("up"))
