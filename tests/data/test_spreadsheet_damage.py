"""What a spreadsheet does to a file gives the right value or a message."""

import csv
import datetime

import pytest

from rlvr_envs import RlvrError, load_problems

SUMS = [("What is 3 + 4?", "7"), ("What is 2 times 6?", "12")]
TRIVIA = [("Who built the mill?", "Ann Cole"), ("Where is it?", "Vale")]
DATES = ["2026-01-02", "02.01.2026", "1/2/26", "2026/1/2", "2-Jan", "Jan-32", "02. Jan", "2026-01-02 00:00:00"]


@pytest.fixture
def sheet(tmp_path):
    def load(*rows, **options):
        with (tmp_path / "sheet.csv").open("w", newline="") as file:
            csv.writer(file).writerows([("question", "answer"), *rows])
        return load_problems(tmp_path / "sheet.csv", **options)

    return load


@pytest.mark.parametrize("date", DATES)
@pytest.mark.parametrize("others", [[], SUMS, TRIVIA], ids=["alone", "math", "trivia"])
def test_a_fraction_that_became_a_date(sheet, others, date):
    with pytest.raises(RlvrError, match=r"line 2: .* is a date"):
        sheet(("What fraction of a day is 12 hours?", date), *others)


def test_a_date_in_a_frame_from_a_workbook():
    with pytest.raises(RlvrError, match="'2026-01-02' is a date"):
        load_problems([{"question": "What is 1/4 + 1/4?", "answer": datetime.datetime(2026, 1, 2)}])


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        *[(number, "shortens a long number") for number in ("1.09951E+12", "1.10E+12", "1.18059E+21")],
        *[(number, "negative number") for number in ("(7)", "(2.50)", "($7.00)", "(1,200)")],
        *[(error, "spreadsheet's error") for error in ("#DIV/0!", "#N/A", "#NAME?", "#WERT!", "#####", "Err:502")],
        ("03:04:00", "convert a ratio"),
        ("nan", "missing value"),
    ],
)
@pytest.mark.parametrize("others", [SUMS, TRIVIA], ids=["math", "trivia"])
def test_other_damage_names_its_line(sheet, others, answer, message):
    with pytest.raises(RlvrError, match=f"line 4: .*{message}"):
        sheet(*others, ("What is the ratio?", answer))


@pytest.mark.parametrize(
    ("others", "question", "answer"),
    [
        (TRIVIA, "The opening of the mill?", "2026-01-02"),
        (TRIVIA, "Which tag did it use?", "#MillDay!"),
        (TRIVIA, "Which error does Excel show?", "#DIV/0!"),
        ([], "The fall of the wall?", "1989-11-09"),
        (SUMS, "What is the date 30 days after 3 May 2026?", "02.06.2026"),
        (SUMS, "What is the mass?", "6.1e12"),
        (SUMS, "What is the mass?", "6.1E+12"),
        (SUMS, "How many atoms?", "6.022E+23"),
        (SUMS, "Which holds: (1) or (2)?", "(2)"),
        (SUMS, "At which point do they meet?", "(1,200)"),
    ],
)
def test_real_values_of_the_same_look_load(sheet, others, question, answer):
    assert sheet(*others, (question, answer))[-1].answer == answer


def test_a_value_that_was_kept_as_text(sheet):
    assert [problem.answer for problem in sheet(("Half?", "'1/2"), ("A third?", '="1/3"'))] == ["1/2", "1/3"]


@pytest.mark.parametrize("total", [("Total", "19"), ("Grand total:", ""), ("SUM", "1,900.00")])
def test_a_row_of_totals_is_left_out(sheet, total):
    problems = sheet(*SUMS, total)
    assert len(problems) == 2 and "line 4" in problems.skipped[0] and "row of totals" in problems.skipped[0]
    assert len(sheet(*TRIVIA, ("Total", "Gesamt"))) == 3


def test_a_damaged_option_leaves_its_row_out():
    rows = [{"question": "The odds?", "choices": ["1/4", option], "answer": "A"} for option in ("3/7", "7-Mar")]
    problems = load_problems(rows)
    assert len(problems) == 1 and "'7-Mar' is a date" in problems.skipped[0]
