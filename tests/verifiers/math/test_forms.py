from pathlib import Path

import pytest

from rlvr_verifiers import Math, RlvrError, SpecError, verify, verify_math
from rlvr_verifiers.reading.numbers import read_number
from tests.helpers import FIXTURES, judge, read_lines


def table(name):
    cases = {}
    for line in Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()[2:]:
        if line[:2] in ("+ ", "- "):
            cases[next(reversed(cases))] |= dict.fromkeys(line[2:].split(" | "), line[0] == "+")
        else:
            cases[line] = {line: True}
    return cases


FORMS = table("forms.txt")


def boxed(answer):
    return f"So we get $\\boxed{{{answer}}}$."


@pytest.mark.parametrize(("gold", "answers"), FORMS.items(), ids=FORMS)
def test_forms(gold, answers):
    for written in (gold, f"${gold}$") if gold != "5 m" else (gold,):
        assert [
            answer for answer, right in answers.items() if verify_math(written, boxed(answer)).correct != right
        ] == []


@pytest.mark.parametrize("row", read_lines(FIXTURES / "reported_math.jsonl"), ids=lambda row: row["kind"])
def test_faults_reported_elsewhere(row):
    assert verify_math(row["gold"], row["response"]).correct == row["label"]


@pytest.mark.parametrize(
    ("gold", "answer", "options"),
    [
        (r"\pi", "3.142", {"rounding": None}),
        (r"\pi", "3.142", {"rounding": 6}),
        (r"\pi", "3.14", {"rounding": 3}),
        ("1, 2, 3", "3, 2, 1", {"ordered": True}),
        (r"5 \text{ cm}", "5", {"units": "required"}),
        (r"5^\circ", "5", {"units": "required"}),
        (r"25\%", "25", {"percent": "strict"}),
        (r"\ln x", r"\log x", {"log_base": "e"}),
        ("8", "5 + 3", {"unevaluated": False}),
        ("8", "16/2", {"unevaluated": False}),
        ("8", r"5 + 3 \text{ cm}", {"unevaluated": False}),
    ],
)
def test_each_option_changes_its_call_and_is_stored(gold, answer, options):
    chosen = verify_math(gold, boxed(answer), **options)
    assert chosen.correct != verify_math(gold, boxed(answer)).correct
    assert judge(Math(gold, **options), boxed(answer)) == chosen
    assert verify_math(gold, boxed(gold + " "), **options)


@pytest.mark.parametrize("options", [{"round": 2}, {"rounding": 0}, {"rounding": "2"}, {"units": True}])
def test_a_wrong_option_is_named(options):
    with pytest.raises(RlvrError, match=next(iter(options))):
        verify_math("1", "1", **options)


@pytest.mark.parametrize(
    ("gold", "answer"),
    [
        (18, "18"),
        (18.0, "18"),
        (1e-7, "10^{-7}"),
        (10**6000, "10^{6000}"),
        ("She has 9 * 2 = $<<9*2=18>>18.\n#### 1,800", "1800"),
        (r"First $x = 2$, so the area is $\boxed{4\pi}$ square units.", r"4\pi"),
        (r"Hence it is $\boxed 7$.", "7"),
        ("We add the two parts. The total is $3 + 4 = 7$.", "7"),
        ("\frac{1}{2} \times 4", "2"),
        ("45^", r"\frac{\pi}{4}"),
        ("$22.5^{}$", r"22.5^\circ"),
        ("30^, 60^", r"60, 30"),
        (r"\textbf{Final answer:} 12", "12"),
    ],
    ids=range(13),
)
def test_golds_as_datasets_hold_them(gold, answer):
    assert verify_math(gold, boxed(answer)) and not verify_math(gold, boxed(answer + "+1"))


@pytest.mark.parametrize(
    "gold", ["", " ", "$$", r"\frac{1}{", "3 +", "???", r"\boxed{", "1/0", None, float("nan"), [], ["1", ""]]
)
def test_an_unreadable_gold_raises_even_with_no_reply(gold):
    with pytest.raises(SpecError, match="gold"):
        verify_math(gold, "")


def test_specs_of_version_1_still_score():
    options = '"rounding":4,"ordered":false,"units":"optional","percent":"lenient","log_base":"10","unevaluated":true'
    assert verify(f'{{"kind":"math","version":1,"args":{{{options},"gold":"1/2"}}}}', boxed("0.5"))
    assert verify('{"kind":"choice","version":1,"args":{"letter":"B","options":["x","y"]}}', boxed("y"))


@pytest.mark.parametrize(
    "spelling",
    [
        *r"1e+3 2e+1 2.55e+1 1E-2 .5 -.5 +7 1,234.5 1{,}234 1\,234 3{,}5 1.5\times10^{3} 1.5x10^3 2*10**3".split(),
        *r"0.1\overline{6} 0.1(6) 0.333... \tfrac12 2\frac{1}{2} {1\over4} 1.5/3 ½ 2½ −3 1.5×10⁻²".split(),
        *("1 1/2", "1 234 567", "1\u202f234"),
    ],
)
def test_a_number_is_read_as_the_other_verifiers_read_it(spelling):
    value = read_number(spelling)
    assert verify_math(str(value), boxed(spelling)) and not verify_math(str(value + 1), boxed(spelling))
