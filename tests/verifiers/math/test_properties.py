import threading
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import mpmath
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from rlvr_verifiers import SpecError, verify_math
from rlvr_verifiers.limits import MAX_ANSWER_CHARACTERS, MAX_MATH_NESTING, MAX_REPLY_CHARACTERS

PIECES = [
    *r"0 1 2 10 0.5 1e9 7_8 0.(3) ,000 x y n e i f(x) \pi \infty \mathbb{R} \emptyset ... cm and or is not two".split(),
    *r"+ - * / ^ ! = < \le \ne \in \approx \pm \mp \cup \setminus : , ; . % ^\circ _ ' | \$ $ ** & \\ ² ½ ٣".split(),
    *r"( ) [ ] { } \{ \} \frac \sqrt \sin \ln \log_ \binom \lfloor \rfloor \text{ \over \gcd( \arcsin \angle".split(),
    *(r"\begin{pmatrix}", r"\end{pmatrix}", " ", "\n", "for all", "answer is ", "####", r"\boxed{", r"\[", "\ud800"),
    *("~", "(a)", "wait ", "final answer: ", "maybe "),
]
GOLDS = ["7", r"\sqrt2", "x+1", "y=2x", "(1,2]", "(1,2)", "1,2", "x=1,y=2", r"5\text{ cm}", "1:2", r"5\%", "B", "0.123"]
soup = st.lists(st.sampled_from(PIECES), max_size=10).map("".join)
atoms = st.sampled_from(r"0 1 2 -3 0.5 10^{30} x y n i \pi \infty 5\% 30^\circ 7_8 \mathbb{R} \text{a}".split())
SHAPES = [
    *r"(@+@) (@-@) (@)(@) \frac{@}{@} (@)^{@} \sqrt[@]{@} \log_{@}(@) \binom{@}{@} \gcd(@,@) \max(@,@) f(@,@)".split(),
    *r"(@)!+@ \tan(@)+@ \arccos(@)+@ \sinh(@)@ |@|+@ \lfloor{@}\rfloor+@ (@,@) [@,@) \{@,@\} @,@ @=@ @<@ @:@".split(),
    *r"@\cup{@} @\pm{@} \{@|@\} @\in{@} \begin{pmatrix}@\\@\end{pmatrix} @\approx{@}".split(),
]


def filled(shape, first, second):
    return shape.replace("@", first, 1).replace("@", second, 1)


formulas = st.recursive(atoms, lambda inner: st.builds(filled, st.sampled_from(SHAPES), inner, inner), max_leaves=6)


def verdict(gold, answer):
    return verify_math(gold, f"\\boxed{{{answer}}}")


@settings(max_examples=400)
@given(st.one_of(soup, formulas, st.text()), formulas)
def test_any_text_gets_a_verdict_and_any_gold_is_refused_or_equals_itself(text, other):
    for gold in GOLDS:
        assert verdict(gold, text).feedback.isprintable() and verify_math(gold, text).feedback.isprintable()
    try:
        verdict(text, other)
    except SpecError:
        return
    assume(not any(mark in text for mark in ("box", "nswer", "#", "think>")))
    assert verify_math(text, f"<answer>{text}</answer>")


def spellings_of(value):
    top, bottom = value.numerator, value.denominator
    whole, rest = divmod(abs(top), bottom)
    forms = [f"{top}/{bottom}", rf"\dfrac{{{3 * top}}}{{{3 * bottom}}}", rf"{100 * top}/{bottom}\%"]
    forms += [rf"{'-' * (top < 0)}{whole:,}\frac{{{rest}}}{{{bottom}}}", rf"\sqrt[3]{{{top**3}}} \cdot {bottom}^{{-1}}"]
    return st.sampled_from([form for form in forms if "%" not in form or abs(value) <= Fraction(1, 100)])


@given(st.data(), st.fractions(max_denominator=10**9), st.fractions().filter(bool), st.integers(0, 80))
def test_a_number_equals_its_rewrites_and_nothing_near_it(data, value, change, smallness):
    gold = data.draw(spellings_of(value))
    assert verdict(gold, data.draw(spellings_of(value)))
    assert not verdict(gold, data.draw(spellings_of(value + change / 10**smallness)))


small = st.integers(-4, 4)
simple = st.builds(
    str.format,
    st.sampled_from(["{}", "{}/{}", r"\frac{{{}}}{{{}}}", r"$-\dfrac{{{}}}{{{}}}$"]),
    small,
    small.filter(bool),
)


@given(simple, simple)
def test_the_short_cut_for_fractions_agrees_with_the_parser(gold, answer):
    assert verdict(gold, answer).correct == verdict(gold, f"({answer})").correct


terms = st.recursive(
    st.sampled_from(["x", "y", "n", "2", r"\frac{3}{7}", r"\sqrt{5}", r"\pi", "i", r"\ln 3", r"\sin x", "|y|", "2^x"]),
    lambda inner: st.builds(filled, st.sampled_from(["(@ + @)", "(@)(@)", r"\frac{@}{9 + (@)^2}"]), inner, inner),
    max_leaves=4,
)
IDENTITIES = [
    ("(A)((B) + 1)", "(B)(A) + (A)"),
    ("((A) + (B))^2", "(A)^2 + 2(A)(B) + (B)^2"),
    ("((A) - (B))((A) + (B))", "(A)^2 - (B)^2"),
    (r"\frac{A}{3} + \frac{B}{6}", r"\frac{2(A) + (B)}{6}"),
    (r"e^{A} e^{B}", r"\exp((A) + (B))"),
]


@given(st.sampled_from(IDENTITIES), terms, terms, st.integers(0, 40))
def test_a_formula_equals_its_rewrites_and_nothing_near_it(identity, a, b, smallness):
    left, right = (side.replace("A", a).replace("B", b) for side in identity)
    assert verdict(left, right) and verdict(right, left)
    assert not verdict(left, f"{right} + 10^{{-{smallness}}}")


@given(
    st.lists(st.integers(-50, 50), min_size=4, max_size=4, unique=True),
    st.lists(st.booleans(), min_size=4, max_size=4),
    st.integers(0, 3),
)
def test_a_union_equals_its_inequalities_until_one_end_changes(ends, closed, changed):
    a, b, c, d = sorted(ends)
    union = rf"{'(['[closed[0]]}{a}, {b}{')]'[closed[1]]} \cup {'(['[closed[2]]}{c}, {d}{')]'[closed[3]]}"

    def inequalities(closed):
        signs = [("<", "<=")[each] for each in closed]
        return f"{c} {signs[2]} x {signs[3]} {d} or {a} {signs[0]} x {signs[1]} {b}"

    assert verdict(union, inequalities(closed))
    assert not verdict(union, inequalities([each != (at == changed) for at, each in enumerate(closed)]))


def test_an_integer_of_any_size_is_compared_whole():
    digits = "123456789" * 3000
    assert verdict(digits, f"{digits}.0") and not verdict(digits, f"{digits[:-1]}8")
    assert verify_math(digits, f"So the product is {digits}.") and not verify_math(digits, f"It is 1{digits}.")


@pytest.mark.parametrize(
    "answer",
    [
        "8^{8^{8^8}}",
        "1000000000!",
        "e^{e^{e^{e^{9}}}}",
        r"\binom{10^{9}}{10^{8}}",
        r"\sin(10^{9999})",
        "(" * 5000 + "8" + ")" * 5000,
        "8" + "!" * 999,
        "-" * 999 + "8",
        "1+" * 9000 + "1",
        r"\pm 1" * 30,
        "+".join([r"\frac{3^{50000}}{7^{30000}}"] * 200),
        "+".join([r"\arctan(1+10^{-300})"] * 300),
    ],
    ids=lambda answer: answer[:14],
)
def test_work_past_a_limit_is_refused_in_a_thread(answer):
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(verdict, "8", answer).result().status == "limit"


@pytest.mark.parametrize(
    "shape", ["(@)", r"\{@\}", r"\frac{1}{@}", r"\sin @", "2^@", "(1,@)", r"\{x|x\in@\}", r"1\pm(@)"]
)
def test_the_deepest_nesting_fits_the_stack(shape):
    answer = "x"
    for _ in range(MAX_MATH_NESTING + 1):
        answer = shape.replace("@", answer)
        assert not verdict("(7,8]", answer) and not verdict("7", answer)


@pytest.mark.parametrize("piece", PIECES, ids=ascii)
def test_floods_of_one_piece_are_settled(piece):
    """Quadratic work on replies of this size would never finish."""
    longest = MAX_REPLY_CHARACTERS if piece in PIECES[::8] else MAX_REPLY_CHARACTERS // 8
    for size in (1500, MAX_ANSWER_CHARACTERS, longest):
        flood = "3" + piece * (size // len(piece) - 30)
        for reply in (flood, f"The answer is {flood}", f"<answer>{flood}</answer>", f"\\boxed{{1}}{flood}\\boxed{{2}}"):
            assert not verify_math(r"\sqrt{77}", reply)


def test_threads_at_different_precisions_agree_and_leave_mpmath_alone():
    cases = [(rf"\pi + 10^{{-{n}}}", rf"4\arctan 1 + 10^{{-{n + n % 2}}}") for n in range(0, 300, 3)]
    before, threads = mpmath.mp.prec, threading.active_count()
    with ThreadPoolExecutor(8) as pool:
        assert [bool(found) for found in pool.map(verdict, *zip(*cases, strict=True))] == [True, False] * 50
    assert (mpmath.mp.prec, threading.active_count()) == (before, threads)
