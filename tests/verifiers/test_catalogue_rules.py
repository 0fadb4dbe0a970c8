"""The puzzles' checkers take every valid answer as models write it, and have one rejected reply for each rule."""

import pytest

from rlvr_verifiers import Grid, SpecError, verify
from rlvr_verifiers.general.cells import AnyCell, Cells
from rlvr_verifiers.general.characters import Characters
from rlvr_verifiers.general.numbers import Labelled, Numbers, Quantity
from rlvr_verifiers.general.text import Name
from rlvr_verifiers.math.calculus import FunctionOfX
from rlvr_verifiers.rules.games.guess_number import GuessNumberChecker
from rlvr_verifiers.rules.games.minesweeper_game import MinesweeperGameChecker
from rlvr_verifiers.rules.games.wordle import WordleChecker, marks
from rlvr_verifiers.rules.grids.arrow_maze import ArrowMazeChecker
from rlvr_verifiers.rules.grids.crossword import CrosswordChecker
from rlvr_verifiers.rules.grids.magic_square import MagicSquareChecker
from rlvr_verifiers.rules.grids.n_queens import NQueensChecker
from rlvr_verifiers.rules.language.long_context import LongContextChecker
from rlvr_verifiers.rules.math.cryptarithm import CryptarithmChecker
from rlvr_verifiers.rules.math.missing_digits import MissingDigitsChecker
from rlvr_verifiers.rules.planning.blocksworld import BlocksworldChecker
from rlvr_verifiers.rules.planning.car_painting import CarPaintingChecker
from rlvr_verifiers.rules.planning.hamiltonian import HamiltonianChecker
from rlvr_verifiers.rules.planning.hanoi import HanoiChecker
from rlvr_verifiers.rules.planning.knapsack import KnapsackChecker
from rlvr_verifiers.rules.planning.mate_in_one import MateInOneChecker
from rlvr_verifiers.rules.planning.meeting_schedule import MeetingScheduleChecker
from rlvr_verifiers.rules.planning.shortest_path import ShortestPathChecker
from rlvr_verifiers.rules.planning.stack_permutation import StackPermutationChecker
from rlvr_verifiers.rules.planning.tiles import ShiftPuzzleChecker, SlidingPuzzleChecker, TwiddleChecker
from rlvr_verifiers.spec import Spec
from tests.helpers import judge, tagged

NINE = list(range(1, 10))
NOT_RIGHT = "not the right answer"
# A checker, answers that it takes, and for each rule an answer that breaks it, with its feedback.
CASES = [
    (
        Cells(3, 3, [(1, 2), (2, 1), (3, 3)], [(3, 3)]),
        [
            "(1, 2), (2, 1), (3, 3)",
            "r2c1 r1c2",
            "[[1,2],[2,1]]",
            "row 1, column 2 and row 2, column 1",
            "010\n100\n001",
        ],
        {
            "(1,2)": "missing",
            "(1,2) (2,1) (1,1)": "belong",
            "(1,2) 3": "a row and a column",
            "(4,2)": "outside",
            "0 1 0\n1 0 0": "3 rows",
        },
    ),
    (
        Cells(2, 3, [(1, 1), (2, 3)]),
        ["[[1,0,0],[0,0,1]]", "| 1 | 0 | 0 |\n| 0 | 0 | 1 |", r"\begin{array}{ccc} 1&0&0 \\ 0&0&1 \end{array}"],
        {"1 1 1\n1 1 1": "belong", "x": "not part"},
    ),
    (AnyCell(3, 3, [(1, 2), (2, 2)]), ["(2, 2)", "1,2"], {"(2, 1)": NOT_RIGHT, "(1,2), (2,2)": "exactly one"}),
    (
        MagicSquareChecker([[0, 0, 0], [0, 5, 0], [0, 0, 0]], [1, 2, 3, 4, 6, 7, 8, 9]),
        ["8 1 6\n3 5 7\n4 9 2", "[[2,7,6],[9,5,1],[4,3,8]]"],
        {
            "5 1 9\n3 8 4\n7 6 2": "given",
            "5 5 5\n5 5 5\n5 5 5": "exactly once",
            "1 2 3\n4 5 6\n7 8 9": "Row 1",
            "1 8 6\n3 5 7\n4 9 2": "Column 1",
        },
    ),
    (MagicSquareChecker([[0, 0], [0, 0]], [1, 1, 2, 2]), [], {"1 2\n2 1": "diagonal"}),
    (
        ArrowMazeChecker([["1", "_", "1"], ["_", "1", "_"]]),
        ["1 E 1\nW 1 S", "1 ← 1\n↓ 1 →", "1 n 1\ns 1 s"],
        {"2 E 1\nW 1 S": "given", "1 X 1\nW 1 S": "an arrow", "1 E 1\nS 1 S": "total 2"},
    ),
    (ArrowMazeChecker([["1", "_", "_"]]), [], {"1 E W": "no ray"}),
    (
        NQueensChecker(["....", "....", "....", "...#"]),
        ["(1,2) (2,4) (3,1) (4,3)", "0010\n1000\n0001\n0100"],
        {"(1,2)": "4 queens", "(1,2) (2,3) (3,1) (4,4)": "blocked", "(1,1) (2,2) (3,4) (4,3)": "attack"}
        | {
            "(1,1) (1,3) (3,2) (4,4)": "blocked",
            "(1,2) (1,4) (3,1) (4,3)": "attack",
            "(1,2) (2,4) (3,1) (4,2)": "attack",
        },
    ),
    (NQueensChecker([".Q..", "....", "....", "...."]), ["(2,4) (3,1) (4,3)"], {"(1,3) (2,1) (3,4) (4,2)": "not 5"}),
    (
        CrosswordChecker([[(1, 1), (1, 2)], [(1, 1), (2, 1)]], ["ax", "ay", "bz", "ace"]),
        ["ax, ay", "1. AY\n2. AX"],
        {"ax": "each slot", "ax aw": "bank", "ax ax": "twice", "ace ax": "2 letters", "ax bz": "disagree"},
    ),
    (
        SlidingPuzzleChecker([1, 0, 2, 3], [1, 3, 2, 0]),
        ["D", "left, right, down", "← → ↓", r"\downarrow"],
        {"U": "off the board", "L": "goal", "x": "not up"},
    ),
    (
        ShiftPuzzleChecker([2, 3, 1, *NINE[3:]], NINE),
        ["R1", "l1, l1", "row 1 right", "U2 D2 right 1"],
        {"L1": "goal", "R4": "no line", "R": "letter and a number", "row 1 up": "A row shifts"},
    ),
    (
        TwiddleChecker([2, 5, 3, 1, 4, *NINE[5:]], NINE),
        ["(1, 1)", "r1c1 " * 5],
        {"(1,2)": "goal", "(3,1)": "does not fit"},
    ),
    (
        HanoiChecker("aa", "cc"),
        ["A to B, A to C, B to C", "ab ac bc", r"A \to B, A→C, B->C", "Move disk 1 from A to B\nA-C\n(B, C)"],
        {"A to B": "goal", "B to C": "no disk", "AB AB": "smaller", "A to D": "pegs are", "A": "two pegs"},
    ),
    (
        BlocksworldChecker({"a": "table", "b": "a", "c": "table"}, {"a": "c", "b": "table", "c": "table"}, 2),
        ["B on table, A on C", "Move B from A to the table; put A onto C"],
        {"A on C": "from under", "C on A": "covered", "B on Z": "must name", "B on C": "goal"}
        | {"B on C, B on table, A on C": "more than 2"},
    ),
    (
        StackPermutationChecker([1, 2], [2, 1]),
        ["push, push, pop, pop", "Push(1) Push(2) Pop Pop"],
        {"pop": "nothing to pop", "push push push": "nothing to push", "push pop push pop": "goal", "peek": "neither"},
    ),
    (
        ShortestPathChecker(
            [("1", "2", 1), ("2", "4", 2), ("1", "3", 2), ("3", "4", 1), ("1", "4", 4)], False, "1", ["4"], 3
        ),
        ["1, 2, 4", r"1 \to 3 \to 4", "1-2-4", "1→3→4"],
        {"2 4": "begin", "1 2 1 2 4": "No link", "1 2": "goal", "1 4": "shorter"},
    ),
    (
        HamiltonianChecker(4, [(1, 2), (2, 3), (3, 4), (1, 4), (1, 3)], closed=True),
        ["1 2 3 4", "3-2-1-4-3"],
        {"1 2 3": "exactly once", "1 2 3 1": "exactly once", "1 2 4 3": "No edge", "2 1 3 4": "No edge joins 4 and 2"},
    ),
    (
        KnapsackChecker([(2, 3), (2, 3), (3, 4), (1, 1)], 3, 4),
        ["3", r"\{1, 4\}", "items 4 and 2"],
        {"1 2": "over 3", "1": "worth more", "4 4": "twice", "5": "from 1 to 4"},
    ),
    (
        CarPaintingChecker([0, 1, 0, 1], 1, 1),
        ["1 3 2 4"],
        {"1 2 3 4": "fewer", "3 1 2 4": "moves by 2", "1 3 2": "all 4"},
    ),
    (
        MeetingScheduleChecker(45, [570, 840]),
        ["45 minutes at 09:30, 14:00", "45: 14:00 or 9:30", r"45 \text{ minutes at } 9{:}30, 14{:}00"],
        {"40 minutes at 09:30, 14:00": "longest", "45 at 09:30": "missing", "45 9:30 14:00 15:00": "belong"},
    ),
    (
        MateInOneChecker(["d1h5", "qh5", "qd1h5"]),
        ["d1h5", "d1 to h5", r"d1 \to h5", "1. Qxh5#", r"Qd1-h5\#"],
        {"Qh4": NOT_RIGHT, "Qh5 Qh4": NOT_RIGHT},
    ),
    (
        CryptarithmChecker(["AB", "BA"], "CC", {"A": 1}),
        ["A=1, B=2, C=3", '{"b": 4, "c": 5}'],
        {
            "A=1 B=1 C=2": "different",
            "A=2 B=1 C=3": "given",
            "A=1 B=0 C=2": "with 0",
            "B=2 C=4": "is 33",
            "B=2": "each letter",
        },
    ),
    (
        MissingDigitsChecker("_2 + 1_ * 3", 45),
        ["1, 1", "11", r"12 + 11 \times 3 = 45"],
        {"1": "each blank", "0 1": "with 0", "1 2": "equals 48", "15 + 10 * 3": "each blank"},
    ),
    (
        Numbers(["1/2", "-3"], ["x", "y"]),
        [
            "x = 1/2, y = -3",
            r"y=-3,\ x=\frac12",
            "(x, y) = (0.5, -3)",
            "[1/2, -3]^T",
            r"\begin{pmatrix} \frac{1}{2} \\ -3 \end{pmatrix}",
        ],
        {
            "-3, 1/2": NOT_RIGHT,
            "1/2": "exactly 2",
            "x=1/2, x=-3": "each of",
            "x=1/2, z=-3": "each of",
            "1/2, -3, ok": "number",
        },
    ),
    (
        Numbers(["10/3", "2"], ["A", "B"], 0.01),
        [r"R_{A} \approx 3.33 kN, R_B = 2", r"B_y = 2kN, A_y = 10/3 \approx 3.33"],
        {"3.3, 2": NOT_RIGHT},
    ),
    (
        Quantity("1250", relative_tolerance=0.001, units=["kg/m3", "kgm-3"]),
        [
            "1250",
            "1.251e3 kg/m^3",
            r"1.25 \times 10^{3}\,\mathrm{kg\cdot m^{-3}}",
            "1,250 kg/m³",
            "1.25×10³ kg⋅m⁻³",
            r"\frac{2501}{2} \frac{\text{kg}}{\text{m}^{3}}",
        ],
        {"1250 g/m^3": "unit", "1252 kg/m^3": "not the right number"},
    ),
    (
        FunctionOfX("2x \\cos(x^{2})"),
        [r"f'(x) = 2\cos(x^2) \cdot x", r"\frac{x \sin(2x^2)}{\sin(x^2)}"],
        {
            r"2|x|\cos(x^2)": NOT_RIGHT,
            r"2x\cos(x^2) + C": "x alone",
            r"\lfloor x \rfloor": "Use only",
            "1/(x-x)": "has a value",
        }
        | {r"10^{40}(\sin((x+10^{-40})^2) - \sin(x^2))": NOT_RIGHT},
    ),
    (
        FunctionOfX("\\sin(x)^{2} + \\ln|x - 2|", antiderivative=True),
        [r"-\frac{\cos 2x}{2} + \ln(x-2) + C_1", r"7 - \cos^2 x + \log|2-x|"],
        {r"\sin(2x) + \frac{1}{x-2}": NOT_RIGHT, r"\sin^2 x + \ln|x-2| + Cx": NOT_RIGHT},
    ),
    (Characters(")>]"), [") > ]", "`)>]`", r") \rangle ]"], {")>": "not right", ")>]]": "not right"}),
    (
        Labelled(27, words=("step", "the")),
        ["a(9) = 27", r"3 \oplus 2 = 27", r"\text{Step } 27", "the 27th step", r"\frac{54}{2} = 27"],
        {"27 million": "single", "step 26 or 27": "single", "26 = 27": "not the right", "x = 26 or x = 27": "single"},
    ),
    (Name("lamp"), ["The lamp.", r"\text{lamp}"], {"lamp or rope": NOT_RIGHT}),
    (
        LongContextChecker("Ada", [2, 5]),
        ["Ada; 2, 5", "ada", "Ada (passages [2] and [9])"],
        {"Bo; 2, 5": "right name", "Bo or Ada": "one name"},
    ),
    (GuessNumberChecker(5, 9, 7, 3), ["7"], {"8": "not found", "10": "outside"}),
    (WordleChecker(["abbey", "babes"], "abbey", 2), ["ABBEY"], {"babes": "not found", "other": "not in the list"}),
    (
        MinesweeperGameChecker(3, [(1, 1), (1, 3)], (3, 1), 2),
        ["(1, 2)"],
        {"(1, 1)": "is a mine", "(3, 3)": "Not every"},
    ),
]


def each(part):
    return [pytest.param(case[0], entry, id=f"{case[0].kind}: {entry}"[:50]) for case in CASES for entry in part(case)]


@pytest.mark.parametrize(("verifier", "answer"), each(lambda case: case[1]))
def test_every_valid_answer_passes(verifier, answer):
    assert (verdict := judge(verifier, tagged(answer))), verdict.feedback


@pytest.mark.parametrize(("verifier", "broken"), each(lambda case: case[2].items()))
def test_feedback_names_the_broken_rule(verifier, broken):
    verdict = judge(verifier, tagged(broken[0]))
    assert (verdict.status, verdict.reward) == ("wrong", 0) and broken[1] in verdict.feedback


@pytest.mark.parametrize("verifier", [case[0] for case in CASES], ids=lambda verifier: verifier.kind)
def test_a_spec_with_nothing_in_it_is_refused(verifier):
    spec = Spec(verifier).to_dict()
    with pytest.raises(SpecError):
        verify(spec | {"args": {name: type(value)() for name, value in spec["args"].items()}}, "")


@pytest.mark.parametrize(
    ("verifier", "answer", "credit"),
    [
        (Cells(3, 3, [(1, 1), (1, 2), (1, 3), (2, 1)]), "(1,1) (1,2) (1,3)", 3 / 4),
        (Cells(3, 3, [(1, 1), (1, 2), (1, 3), (2, 1)]), "111\n111\n111", 0),
        (Cells(2, 3, [(1, 1), (1, 2), (1, 3), (2, 1)]), "111\n111", 0),
        (Grid([[1, 2, 3], [2, 3, 1], [3, 1, 2]]), "1 2 ...\n2 3 ...\n...", 0),
        (LongContextChecker("Ada", [2, 5]), "Bo; 2, 5", 1 / 2),
        (LongContextChecker("Ada", [2, 5]), "Bo; 2, 3", 1 / 4),
    ],
)
def test_dense_reward(verifier, answer, credit):
    assert judge(verifier, tagged(answer), reward="dense").reward == pytest.approx(credit)


@pytest.mark.parametrize(("guess", "seen"), [("babes", "YYGG-"), ("bbbbb", "-GG--"), ("bobby", "Y-G-G")])
def test_wordle_matches_each_letter_once(guess, seen):
    assert marks(guess, "abbey") == seen
