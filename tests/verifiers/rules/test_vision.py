import pytest
from hypothesis import given
from hypothesis import strategies as st

from rlvr_verifiers.rules.vision.shapes import ShapeGroundingChecker
from tests.helpers import judge, tagged

BOX = ShapeGroundingChecker((10, 20, 110, 70), 0.5)


@pytest.mark.parametrize(
    "answer",
    [
        "[10, 20, 110, 70]",
        "10 20 110 70",
        "[10,20,110,70]",
        "(10, 20), (110, 70)",
        "x1=10, y1=20, x2=110, y2=70",
        r"x_{1} = 10,\ y_1 = 20,\ x_2 = 110,\ y_{2} = 70",
        '{"bbox_2d": [10.0, 20.5, 110, 70], "label": "B"}',
        r"\left[10, 20, 110, 70\right]",
        "10px, 20px, 110px, 70px",
        "[10, 20, 60, 70]",
    ],
)
def test_a_box_is_read_as_models_write_it(answer):
    assert judge(BOX, tagged(answer)) and judge(BOX, f"The box of B:\n{answer}", answer_format="plain")


def test_a_box_may_be_spread_over_lines():
    assert judge(BOX, '```json\n{"bbox_2d": [\n 10,\n 20,\n 110,\n 70\n]}\n```', answer_format="plain")


@pytest.mark.parametrize(
    ("answer", "feedback", "credit"),
    [
        ("[10, 20, 59, 70]", "under 0.5", 0.49),
        ("[0, 0, 500, 100]", "under 0.5", 0.1),
        ("[200, 200, 300, 300]", "under 0.5", 0),
        ("[110, 70, 10, 20]", "right edge must be greater", 0),
        ("[10, 20, 110]", "four numbers", 0),
        ("[10, 20, 110, 70] or [0, 0, 5, 5]", "four numbers", 0),
    ],
)
def test_a_wrong_box_earns_its_overlap_only_under_dense_reward(answer, feedback, credit):
    verdict = judge(BOX, tagged(answer), reward="dense")
    assert not verdict and feedback in verdict.feedback and verdict.reward == pytest.approx(credit)
    assert judge(BOX, tagged(answer)).reward == 0


@given(st.integers(-5, 12), st.integers(-5, 12), st.integers(1, 12), st.integers(1, 12))
def test_the_overlap_is_that_of_the_pixels(left, top, width, height):
    given_pixels = {(x, y) for x in range(left, left + width) for y in range(top, top + height)}
    true_pixels = {(x, y) for x in range(2, 9) for y in range(3, 8)}
    overlap = len(given_pixels & true_pixels) / len(given_pixels | true_pixels)
    verdict = judge(
        ShapeGroundingChecker((2, 3, 9, 8), 0.4), tagged([left, top, left + width, top + height]), reward="dense"
    )
    assert verdict.reward == (1 if overlap >= 0.4 else pytest.approx(overlap))
