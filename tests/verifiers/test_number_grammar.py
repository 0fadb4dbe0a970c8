"""Every verifier that takes a number reads the same spellings as the same values."""

import re
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rlvr_envs
from rlvr_verifiers import ListOf, Math, Number, SetOf, Wrong, read_number
from rlvr_verifiers.general.numbers import Labelled, Numbers, Quantity
from rlvr_verifiers.limits import OverLimit
from rlvr_verifiers.reading.numbers import NUMBER
from rlvr_verifiers.rules.games.guess_number import GuessNumberChecker
from rlvr_verifiers.rules.math.countdown import CountdownChecker
from rlvr_verifiers.rules.vision.shapes import ShapeGroundingChecker
from tests.helpers import judge, tagged

VULGAR = {Fraction(1, 2): "½", Fraction(1, 3): "⅓", Fraction(3, 4): "¾", Fraction(5, 8): "⅝"}
RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
FULL_WIDTH = {ord("0") + digit: 0xFF10 + digit for digit in range(10)}
VALUES = st.builds(
    Fraction, st.integers(-30, 30) | st.integers(-(10**8), 10**8), st.sampled_from([1, 1, 2, 3, 4, 6, 7, 8, 1000])
)


def expansion(size):
    """The whole part, the decimal places, and the places that then repeat."""
    whole, remainder = divmod(size.numerator, size.denominator)
    digits, seen = "", {}
    while remainder and remainder not in seen:
        seen[remainder] = len(digits)
        digit, remainder = divmod(10 * remainder, size.denominator)
        digits += str(digit)
    start = seen.get(remainder, len(digits))
    return whole, digits[:start], digits[start:]


def unsigned_spellings(size):
    top, bottom = size.numerator, size.denominator
    whole, places, period = expansion(size)
    yield from (f"{top}/{bottom}", f"{top} / {bottom}", f"{top}\u2044{bottom}", rf"\dfrac{{{top}}}{{{bottom}}}")
    if top < 10 and bottom < 10:
        yield from (rf"\frac{top}{bottom}", rf"\frac{top}{{{bottom}}}")
    if whole and (part := size - whole):
        yield from (f"{whole} {part}", rf"{whole}\frac{{{part.numerator}}}{{{part.denominator}}}")
    if size - whole in VULGAR:
        yield f"{whole or ''}{VULGAR[size - whole]}"
    if period:
        start = f"{whole}.{places}"
        yield from (rf"{start}\overline{{{period}}}", f"{start}({period})", f"{start}{period * 3}...")
        yield start + "".join(f"{digit}\u0305" for digit in period)
        return
    ending = f".{places}" if places else ""
    yield from (f"{whole}{ending}", f"{whole}.{places}0", f"{whole}{ending}".translate(FULL_WIDTH))
    for separator in (",", "{,}", r",\!", r"\,", " ", "\u202f", "\u00a0"):
        yield f"{whole:,}".replace(",", separator) + ending
    if places and not whole:
        yield ending
    digits = f"{whole}{places}".lstrip("0") or "0"
    mantissa, power = f"{digits[0]}.{digits[1:] or 0}", len(digits) - len(places) - 1
    yield from (f"{mantissa}e{power}", f"{mantissa}E{power:+}", rf"{mantissa} \times 10^{{{power}}}")
    yield from (rf"{mantissa}\cdot10^{{{power}}}", f"{mantissa} × 10{str(power).translate(RAISED)}")


def spellings(value):
    signs = ("-", "\u2212") if value < 0 else ("", "+")
    return [sign + spelling for spelling in unsigned_spellings(abs(value)) for sign in signs]


def readers(value):
    """Verifiers whose answer holds the value, each with the form of that answer."""
    yield from ((kind(str(value)), "%s") for kind in (Number, Labelled, Quantity, Math))
    yield Labelled(str(value), words=("books",)), "a(9) = %s books"
    yield Quantity(str(value), units=["kg"]), "%s kg"
    yield Numbers([str(value), "7"]), "%s, 7"
    yield Numbers(["7", str(value)], ["x", "y"]), "y = %s, x = 7"
    yield ListOf([7, str(value)]), "[7, %s]"
    yield SetOf([str(value), "0.1234"]), "0.1234, %s"
    if value.denominator == 1:
        yield GuessNumberChecker(-(10**9), 10**9, int(value), 1), "%s"
        yield ShapeGroundingChecker((int(value), 0, 10**9, 7), threshold=1), "[%s, 0, 1000000000, 7]"


@settings(max_examples=25)
@given(VALUES)
def test_all_verifiers_agree_on_every_spelling(value):
    pairs = list(zip(readers(value), readers(value + 1), strict=True))
    for spelling in spellings(value):
        assert read_number(spelling) == value, spelling
        for (own, form), (other, _) in pairs:
            assert own.check(form % spelling), (own, spelling)
            assert not judge(other, tagged(form % spelling)), (other, spelling)


@settings(max_examples=25)
@given(VALUES)
def test_every_spelling_is_found_in_prose(value):
    for spelling in spellings(value):
        assert judge(Number(str(value)), f"After 3 steps, we have {spelling} left.", answer_format="plain"), spelling


@given(st.from_regex(NUMBER.replace("++", "+").replace("*+", "*").replace("(?>", "(?:"), fullmatch=True) | st.text())
def test_any_text_has_a_value_or_a_reason(text):
    try:
        assert isinstance(read_number(text), Fraction)
    except (Wrong, OverLimit) as reason:
        assert re.search("single number|by zero|limit", str(reason))


@pytest.mark.parametrize(
    ("values", "right", "wrong"),
    [
        (["-1/2", "25/2"], ["-.5, 25/2", "-½, 12½", "-0.5, 12 1/2", "-5e-1; 1.25e1"], ["-.5 12 1/2 0", ".5, 25/2"]),
        (["1000", "3/2"], ["1e3, 1 1/2", "1,000, 1.5", "1 000, 1½", "1,000 1.5"], ["1, 000, 1.5", "1e3, 1, 1/2"]),
        (["1", "200"], ["1,200", "1 200", "(1,200)"], ["1200", "1{,}200", r"1\,200"]),
        (["1", "1/2"], ["1 1/2", "1, 1/2"], [r"1\frac12", "1½"]),
        (["2", "1", "1/2"], ["2 1 1/2"], ["2, 1 1/2"]),
        (["3", "-2"], ["3 -2", "3,-2"], ["3-2", "not x = 3, -2"]),
    ],
)
def test_the_count_tells_separators_from_digit_groups(values, right, wrong):
    assert [answer for answer in right + wrong if judge(Numbers(values), tagged(answer))] == right


def test_beam_reactions_and_countdown_take_any_spelling():
    beam = rlvr_envs.generate("BeamReactions", 1)[0].verifier
    beam["args"]["values"] = ["-1/2", "25/2"]
    assert rlvr_envs.score(rlvr_envs.Problem("1", "beam", 0, "test", "", "", beam), r"\boxed{-.5, 25/2}")
    assert judge(CountdownChecker([1000, 2], 2000), tagged(r"2.0e3 = 1{,}000 \times 2.0"))
