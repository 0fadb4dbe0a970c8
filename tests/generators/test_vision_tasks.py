import pytest

from rlvr_envs import generate, score
from rlvr_envs.core.images import pixels_of
from rlvr_envs.core.registry import find
from rlvr_envs.sources.source import Source
from rlvr_generators.identity import digest, split_of
from rlvr_generators.planning.maze import Maze
from tests.generators.vision.shapes import grounding, shapes_in
from tests.helpers import VISION, tagged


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
            assert drawn.split == split_of(digest("maze", Maze.at_level(0).invariant(drawn.draft.verifier.rows)))


@pytest.mark.parametrize("env_id", VISION)
def test_the_plain_format_finds_the_closing_answer(env_id):
    [problem] = generate(env_id, 1, answer_format="plain")
    for template in ("I see 3 things.\n%s", "**Answer:** %s", "First try:\n\n1 2\n\nBetter:\n\n```\n%s\n```"):
        assert score(problem, template % problem.answer)
