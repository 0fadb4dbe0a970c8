import pytest

from rlvr_verifiers import Grid, ListOf, Mapping, SetOf, Text
from tests.helpers import judge, tagged

SQUARE = Grid([[1, 2, 3], [2, 3, 1], [3, 1, 2]], givens=[0, 4, 8])
TABLE = Grid([["Ada", "cat"], ["Bram", "dog"]])
ROLES = Mapping({"Ada": "knight", "Bram": "knave"}, choices=2)

RIGHT = [
    (Text("New York"), ["new  york", r"\text{New York}", "**New York**."]),
    (Text("a$b."), ["a$b."]),
    (ListOf([3, -1, 20]), ["3, -1, 20", "[3, −1, 20.0]", "3 -1 20", "1. 3\n2. -1\n3. 20", "3 -> -1 -> 20"]),
    (ListOf(["red fox", "owl"]), ["Red fox, owl", "['red fox', 'owl']", "- red fox\n- owl"]),
    (SetOf(["a", "b"]), ["b, a", r"\{a, b\}"]),
    (
        SQUARE,
        [
            "1 2 3\n2 3 1\n3 1 2",
            "1,2,3\r\n2,3,1\r\n3,1,2\r\n",
            "123\n231\n312",
            "1 2 3 2 3 1 3 1 2",
            "1 2 3 / 2 3 1 / 3 1 2",
            "[[1, 2, 3], [2, 3, 1], [3, 1, 2]]",
            "```json\n[\n  [1, 2, 3],\n  [2, 3, 1],\n  [3, 1, 2]\n]\n```",
            "| 1 | 2 | 3 |\n|---|---|---|\n| 2 | 3 | 1 |\n| 3 | 1 | 2 |",
            "| | 1 | 2 | 3 |\n|-|-|-|-|\n| 1 | 1 | 2 | 3 |\n| 2 | 2 | 3 | 1 |\n| 3 | 3 | 1 | 2 |",
            r"\begin{array}{|c|c|c|}\hline 1 & 2 & 3 \\ \hline 2 & 3 & 1 \\ 3 & 1 & 2 \\ \end{array}",
            r"\begin{bmatrix}1&2&3\\2&3&1\\3&1&2\end{bmatrix}",
            "Row 1: 1 2 3\nRow 2: 2 3 1\nRow 3: 3 1 2",
        ],
    ),
    (
        TABLE,
        [
            "ada CAT\nbram dog",
            "House 1: Ada, cat\nHouse 2: Bram, dog",
            "1. Ada cat\n2. Bram dog",
            "| House | Name | Pet |\n|---|---|---|\n| 1 | Ada | cat |\n| 2 | Bram | dog |",
            '[["Ada", "cat"], ["Bram", "dog"]]',
        ],
    ),
    (
        ROLES,
        [
            "Bram: knave, Ada: knight",
            "Ada is a knight and Bram is a knave.",
            "Ada is a knight. Bram is a knave.",
            '{"Ada": "knight", "Bram": "knave"}',
            "- **Ada**: Knight\n- **Bram** - Knave",
            r"\text{Ada} = \text{knight},\ \text{Bram} = \text{knave}",
        ],
    ),
]
WRONG = [
    (Text("New York"), ["York", "New York or Lima", "not New York"]),
    (Text("Ab", case_sensitive=True), ["ab"]),
    (ListOf([3, 1, 20]), ["3, 1", "3, 1, 20, 4", "1, 3, 20", "3, -1, 20", "3, - 1, 20", "- 3, 1, 20", "3120"]),
    (SetOf(["a", "b"]), ["a", "a, b, c"]),
    (SQUARE, ["1 2 3\n2 3 1", "1 2 3\n2 3 1\n3 1 2\n1 2 3", "3 2 1\n1 2 3\n2 3 1\n3 1 2", "1 2 3\n2 3 1\n3 1 -2"]),
    (TABLE, ["Bram dog\nAda cat", "House 2: Ada, cat\nHouse 1: Bram, dog", "Ada cat dog\nBram dog cat"]),
    (ROLES, ["Ada: knight", "Ada: knight, Ada: knight", "Ada is not a knight, Bram is a knave", "knight, knave"]),
    (ROLES, ["Ada: knave, Ada: knight, Bram: knave", "Ada: knight, Bram: knave, Cleo: knave"]),
]


@pytest.mark.parametrize(("verifier", "answer"), [(v, answer) for v, answers in RIGHT for answer in answers])
def test_right_answers_pass_as_models_write_them(verifier, answer):
    assert judge(verifier, tagged(answer))


@pytest.mark.parametrize(("verifier", "answer"), [(v, answer) for v, answers in WRONG for answer in answers])
def test_wrong_answers_fail(verifier, answer):
    assert judge(verifier, tagged(answer)).status == "wrong"


@pytest.mark.parametrize("lead", ["", "Let me see.\n\n", "Here is the grid:\n", "The answer is\n"])
def test_an_unmarked_grid(lead):
    assert judge(SQUARE, f"{lead}1 2 3\n2 3 1\n3 1 2\n", answer_format="plain")


def test_a_grids_partial_credit_counts_the_blanks_above_chance():
    def dense(answer):
        return judge(SQUARE, tagged(answer), reward="dense")

    assert dense("1 _ _\n_ 3 _\n_ _ 2").reward == 0
    assert dense("1 1 1\n3 3 3\n2 2 2").reward == 0
    assert dense("1 2 3\n2 3 1\n_ _ 2").reward == pytest.approx((4 / 6 - 1 / 3) / (2 / 3))
    changed = dense("2 2 3\n2 3 1\n3 1 2")
    assert changed.reward == 0 and "row 1, column 1" in changed.feedback


def test_partial_credit_of_lists_and_mappings():
    assert judge(ListOf([1, 2, 3, 4]), tagged("1 2 4 4"), reward="dense").reward == 0.5
    assert judge(ROLES, tagged("Ada: knight, Bram: knight"), reward="dense").reward == 0
