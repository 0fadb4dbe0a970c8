from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rlvr_verifiers import Number
from tests.helpers import judge, read_lines, tagged


@pytest.mark.parametrize(
    ("value", "answers"),
    [
        (
            42,
            ["42", "42.0", "+42", "042", "$42$", "**42**", "42.", r"\text{42}", "84/2", "4.2e1", r"4.2 \times 10^{1}"],
        ),
        (-1234567, ["-1,234,567", "−1234567", "- 1234567", r"-1{,}234{,}567", r"-1\,234\,567"]),
        ("-7/2", ["-3.5", r"-\frac{7}{2}", r"\dfrac{-7}{2}", r"-\frac72", "7/-2", r"-3\frac{1}{2}", "-3 1/2"]),
        (
            "7/3",
            [
                r"\frac{7}{3} \approx 2.33",
                "14 / 6",
                r"\mathbf{\frac{7}{3}}",
                "(7/3)",
                "x = 7/3 = 2.33",
                "2 + 1/3 = 7/3",
            ],
        ),
        ("1.25", ["1.25...", r"1.25\ldots", r"\approx 1.25", r"\boldsymbol{1.25}"]),
        (10**40 + 1, [str(10**40 + 1)]),
    ],
)
def test_equal_values_pass(value, answers):
    assert [answer for answer in answers if not judge(Number(value), tagged(answer))] == []


@pytest.mark.parametrize(
    "answer",
    [
        *("142", "420", "-42", "42.0001", "4 2", "4,2", "4**2", "4$2", "4²", r"4\text{2}", "42%", "42!", "42^2"),
        *("42 or 43", "43, 42", "not 42", "40+2", "--42", "42/0", "42 ≈ 7", "٤٢", "4_2"),
        *("x != 42", "x <= 42", "2x = 42", "41 = 42", "x = 41 or x = 42", "42 = x"),
    ],
)
def test_other_values_earn_nothing(answer):
    verdict = judge(Number(42), tagged(answer), reward="dense")
    assert (verdict.status, verdict.reward) == ("wrong", 0)


@pytest.mark.parametrize(
    ("reply", "found"),
    [
        ("The largest is 72.", "72"),
        ("57 is the 2nd largest", "57"),
        ("5 - 3", "3"),
        ("5-3", "3"),
        ("so it is -3", "-3"),
        ("x = - 3", "-3"),
        ("\\[\n- 3\n\\]", "-3"),
        (r"$-\,3$", "-3"),
        (r"\(-\mathbf{3}\)", "-3"),
        ("so -**3**", "-3"),
        ("(5+1)-3", "3"),
        ("Steps:\n- 3", "3"),
        ("it is 3 1/2", "3 1/2"),
        (r"it is \sqrt{8}", r"\sqrt{8"),
        ("a loss: -$5", "-5"),
        ("in all 1,234,567, I think", "1,234,567"),
        ("one of 12, 345", "345"),
        (r"we get -\frac{1}{2} here", r"-\frac{1}{2}"),
        ("about 3/4", "3/4"),
        ("it is 2^8", "^8"),
        ("no digits", None),
    ],
)
def test_the_plain_format_reads_the_last_number(reply, found):
    assert judge(Number(8), reply, answer_format="plain").answer == found


def test_tolerances_apply_together_and_to_decimals_only():
    def passes(value, answer):
        return judge(Number(value, absolute_tolerance=0.001, relative_tolerance=0.001), tagged(answer)).correct

    assert passes("10/3", "3.333") and passes("2", "2.001") and not passes("2", "2.0011")
    assert not passes("10/3", "3333/1000")
    assert not passes(1_000_001, "1000000")
    assert passes("1/3000000", "3.333e-7") and not passes("1/3000000", "0")


def test_closeness_follows_the_papers_formula():
    def reward(answer, **settings):
        return judge(Number(10, credit_closeness=True), tagged(answer), **settings).reward

    assert reward("10.5", reward="dense") == pytest.approx(1 - 0.5 * 0.5 - 0.5 * 0.05)
    assert reward("12", reward="dense") == pytest.approx(1 - 0.5 - 0.5 * 0.2)
    assert reward("110", reward="dense") == 0
    assert reward("10.0000000000000000001", reward="dense") < 1
    assert reward("10.5") == 0


@given(st.fractions(), st.fractions())
def test_a_fraction_passes_only_for_its_own_value(value, other):
    reply = tagged(rf"\frac{{{other.numerator * 3}}}{{{other.denominator * 3}}}")
    assert judge(Number(str(other)), reply)
    assert judge(Number(str(value)), reply).correct == (value == other)


@given(st.decimals(allow_nan=False, allow_infinity=False, places=6))
def test_decimals_are_read_exactly(value):
    assert judge(Number(str(Fraction(value))), f"It is {value:,f}.", answer_format="plain")


def test_plain_verdicts_match_gsm8ks_published_labels(public_data):
    rows = read_lines(public_data / "gsm8k_replies.jsonl")
    verdicts = [judge(Number(row["gold"]), row["response"], answer_format="plain").correct for row in rows]
    assert verdicts == [row["label"] for row in rows]
