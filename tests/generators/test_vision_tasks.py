import gymnasium as gym
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rlvr_envs import generate, score
from rlvr_envs.core.images import pixels_of
from rlvr_envs.core.registry import find
from rlvr_envs.sources.source import Source
from rlvr_generators.identity import digest, split_of
from rlvr_verifiers.rules.vision.shapes import ShapeGroundingChecker
from tests.generators.pixel_solvers import SOLVERS, grounding, shapes_in
from tests.helpers import VISION, judge, tagged

BOX = ShapeGroundingChecker((10, 20, 110, 70), 0.5)


@pytest.mark.parametrize("level", [0, 1, 2, 3, 6, 9])
@pytest.mark.parametrize("env_id", VISION)
def test_the_prompt_and_the_pixels_are_enough(env_id, level):
    env = gym.make(env_id, difficulty=level)
    for seed in range(8):
        observation, _ = env.reset(seed=seed)
        answer = SOLVERS[env_id](**observation)
        assert answer == env.unwrapped.problem.answer and env.step(f"\\boxed{{{answer}}}")[1] == 1


def test_either_reading_of_a_direction_gives_the_same_shape():
    for problem in generate("ShapeGrounding", 12, difficulty=[4, 8], shapes=16):
        pixels = pixels_of(problem.image)
        assert grounding(problem.prompt, pixels, wholly=True) == problem.answer
        assert [bool(score(problem, tagged(box))) for _, box in shapes_in(pixels)].count(False) == 15


def test_the_text_does_not_give_the_picture_away():
    assert len({problem.prompt for problem in generate("VisualMaze", 20, difficulty=range(10))}) == 1
    prompts = [problem.prompt for problem in generate("ShapeGrounding", 20, difficulty=range(10))]
    assert len({"".join(filter(str.isdigit, prompt)) for prompt in prompts}) == 1


def test_a_maze_is_in_one_split_as_text_and_as_a_picture():
    for name in ("Maze", "VisualMaze"):
        for index in range(20):
            drawn = next(Source(find(name), 1).draws(0, index))
            assert drawn.split == split_of(digest("maze", drawn.draft.verifier.rows))


@pytest.mark.parametrize("env_id", VISION)
def test_the_plain_format_finds_the_closing_answer(env_id):
    [problem] = generate(env_id, 1, answer_format="plain")
    for template in ("I see 3 things.\n%s", "**Answer:** %s", "First try:\n\n1 2\n\nBetter:\n\n```\n%s\n```"):
        assert score(problem, template % problem.answer)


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
