"""Images in observations, rows, datasets, commands and the server."""

import base64
import csv
import io
import json
from dataclasses import replace
from itertools import count
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest
from hypothesis import given
from hypothesis.extra.numpy import arrays
from hypothesis.strategies import integers, just, tuples
from PIL import Image

from rlvr_envs import Problem, PythonTool, RlvrError, decontaminate, generate, load_problems, save_problems
from rlvr_envs.adapters._problems import problems_for
from rlvr_envs.core.images import pixels_of, png_in, url_of
from rlvr_envs.core.problem import as_problem, packed
from rlvr_envs.server.session import Session
from rlvr_envs.server.settings import ServerSettings
from rlvr_envs.sources.selection import select_envs
from tests.generators.vision.shapes import grounding
from tests.generators.vision.visual_maze import maze
from tests.helpers import VISION, assert_one_line_error, read_lines
from tests.rollout.model_server import completion, model_server

MAZES = generate("VisualMaze", 4)
MIXED = generate(["Arithmetic", *VISION], 3)


def by_pillow(png):
    return np.asarray(Image.open(io.BytesIO(png)))


@given(arrays(np.uint8, tuples(integers(1, 9), integers(1, 9), just(3))))
def test_pillow_and_we_read_the_pixels_that_were_written(pixels):
    url = url_of(pixels)
    assert np.array_equal(pixels_of(url), pixels) and np.array_equal(by_pillow(png_in(url)), pixels)


def test_the_core_install_generates_and_plays(fresh_python):
    code = "import sys, gymnasium; gymnasium.make('rlvr_envs:rlvr/ShapeGrounding-v0').reset(); print(*sys.modules)"
    loaded = fresh_python("-c", code).stdout.split()
    assert "rlvr_generators.vision.shapes" in loaded and not {"PIL", "torch"} & set(loaded)


@pytest.mark.parametrize("env_id", VISION)
def test_rgb_array_renders_the_observed_image(env_id):
    env = gym.make(env_id, render_mode="rgb_array")
    observation, _ = env.reset(seed=0)
    assert observation in env.observation_space and observation["image"].shape == (448, 448, 3)
    assert np.array_equal(env.render(), observation["image"])
    observation["image"][:] = 0
    assert np.array_equal(env.step("?")[0]["image"], pixels_of(env.unwrapped.problem.image))


def test_a_text_env_has_no_picture_to_render():
    with pytest.raises(RlvrError, match="render_mode"):
        gym.make("rlvr/Maze-v0", render_mode="rgb_array")


def test_groups_leave_the_vision_envs_out():
    assert not set(VISION) & set(select_envs(["all", "single-turn"])) and select_envs(["vision"]) == VISION


def test_an_audit_without_names_covers_them(rlvr, monkeypatch):
    monkeypatch.setattr(
        "rlvr_envs.auditing.run._watched_audit", lambda processes, env_id, settings: print(env_id) or []
    )
    assert set(VISION) < set(rlvr("audit", "-d", 0).stdout.split())


def test_rows_keep_the_image_in_json_and_csv(tmp_path):
    rows = [problem.to_row() for problem in MIXED]
    assert [row["format_version"] for row in rows] == [1, 2, 2]
    with (tmp_path / "rows.csv").open("w", newline="") as file:
        csv.writer(file).writerows([rows[0], *(row.values() for row in rows)])
    assert load_problems(tmp_path / "rows.csv") == [as_problem(packed(problem)) for problem in MIXED] == MIXED
    assert Problem.from_row(rows[0] | {"image": float("nan")}) == MIXED[0]


@pytest.mark.parametrize(
    ("image", "message"),
    [(None, "lost its image"), (MAZES[0].image[:1002], "cut short"), ("picture.png", "not a PNG")],
    ids=["missing", "cut", "path"],
)
def test_a_row_with_a_bad_image_is_refused(image, message):
    with pytest.raises(RlvrError, match=message):
        Problem.from_row(MAZES[0].to_row() | {"image": image})


@pytest.mark.parametrize("file_format", ["jsonl", "parquet"])
def test_a_dataset_stores_the_images(rlvr, file_format):
    assert rlvr("generate", "arithmetic", "vision", "--train", 3, "--format", file_format, "-o", "d").returncode == 0
    assert set(load_problems("d/train")) == set(MIXED)
    assert rlvr("check", "d", "--rebuild").returncode == 0


def test_the_dataset_env_shows_stored_images(tmp_path):
    save_problems(MAZES, tmp_path / "mazes.jsonl")
    env = gym.make("rlvr/Dataset-v0", path=tmp_path / "mazes.jsonl")
    observation, _ = env.reset(seed=2)
    assert observation in env.observation_space and maze(**observation) == MAZES[2].answer
    save_problems(MIXED, tmp_path / "mixed.jsonl")
    with pytest.raises(RlvrError, match="one observation space"):
        gym.make("rlvr/Dataset-v0", path=tmp_path / "mixed.jsonl")


@pytest.mark.parametrize("layout", ["trl", "verl", "openrlhf", "skyrl", "sft"])
def test_layouts_of_text_refuse_an_image(rlvr, layout):
    assert_one_line_error(rlvr("generate", "vision", "--layout", layout, "-o", "d"), "shows an image", layout)
    assert not Path("d").exists()


def test_nothing_else_drops_an_image(tmp_path):
    save_problems(MIXED, tmp_path / "mixed.jsonl")
    for attempt in (
        lambda: problems_for("VisualMaze", None, None, None, None, 0, {}),
        lambda: problems_for(None, None, tmp_path / "mixed.jsonl", None, None, 0, {}),
        lambda: PythonTool(gym.make("rlvr/VisualMaze-v0")),
        lambda: gym.make("rlvr/Dataset-v0").reset(options={"problem": MAZES[0]}),
        lambda: gym.make("rlvr/VisualMaze-v0").reset(options={"problem": replace(MAZES[0], image="")}),
    ):
        with pytest.raises(RlvrError, match="image"):
            attempt()


@pytest.mark.parametrize("columns", [{}, {"text_column": "prompt"}, {"against_column": "prompt"}], ids=str)
def test_the_same_words_with_another_image_are_no_copy(columns):
    rows = [problem.to_row() for problem in MAZES]
    assert decontaminate(rows, rows[1:3], **columns).kept == [rows[0], rows[3]]


def test_the_images_of_other_peoples_rows_count_too():
    question = "How many of the shapes in the picture are red, and lie to the left of the largest one?"
    rows = [{"question": question, "image": {"bytes": name, "path": None}} for name in (b"a", b"b", b"c")]
    assert decontaminate(rows, rows[:2]).kept == rows[2:]
    assert decontaminate(rows, [{"question": question}]).kept == []


def test_a_copy_whose_image_was_saved_again_is_found():
    from io import BytesIO

    from PIL import Image

    def row(problem, kind, scale=1):
        image, file = Image.open(BytesIO(png_in(problem.image))), BytesIO()
        image.resize((round(scale * image.width), round(scale * image.height))).save(file, kind)
        return {"question": "Find the way out.", "image": {"bytes": file.getvalue(), "path": None}}

    benchmark = [row(problem, "PNG") for problem in MAZES[:2]]
    for kind, scale in (("JPEG", 1), ("BMP", 1), ("JPEG", 0.6)):
        rows = [row(problem, kind, scale) for problem in MAZES]
        assert decontaminate(rows, benchmark).kept == rows[2:]
    assert decontaminate([{"question": "Find the way out.", "image": "elsewhere/1.png"}], benchmark).kept == []


def test_show_saves_the_image(rlvr):
    assert "--image" in rlvr("show", "visualmaze").stdout
    assert rlvr("show", "visualmaze", "--image", "maze.png").returncode == 0
    assert Path("maze.png").read_bytes() == png_in(MAZES[0].image)
    assert_one_line_error(rlvr("show", "visualmaze", "--image", "maze.png"), "exists")
    assert_one_line_error(rlvr("show", "maze", "--image", "other.png"), "no image")


def test_a_person_can_win_from_the_file_that_play_names(rlvr, monkeypatch, capsys):
    def look(_):
        shown = capsys.readouterr().out
        return maze(shown, by_pillow(Path(shown.split("file://")[1].split()[0]).read_bytes()))

    monkeypatch.setattr("builtins.input", look)
    assert rlvr("play", "visualmaze").stdout.endswith("Reward: 1\n")


@pytest.mark.parametrize("request_data", [{"env": "visualmaze", "seed": 0}, {"problem": MAZES[0].to_row()}])
def test_the_episode_server_sends_the_image(request_data):
    session = Session(ServerSettings(), count())
    observation = json.loads(json.dumps(session.answer("reset", request_data)))["data"]["observation"]
    answer = maze(observation["text"], pixels_of(observation["image"]))
    assert json.loads(json.dumps(session.answer("step", {"reply": f"\\boxed{{{answer}}}"})))["data"]["reward"] == 1


def test_a_chat_server_gets_all_that_it_needs_to_win(rlvr):
    def respond(body):
        picture, words = body["messages"][0]["content"]
        pixels = by_pillow(base64.b64decode(picture["image_url"]["url"].removeprefix("data:image/png;base64,")))
        return completion(f"\\boxed{{{(maze if 'maze' in words['text'] else grounding)(words['text'], pixels)}}}")

    with model_server(respond) as server:
        result = rlvr("eval", "vision", "-n", 4, "-m", "m", "--base-url", server.url, "-o", "run", "--json")
    assert json.loads(result.stdout)["overall"]["accuracy"] == 1
    assert all(row["image"] for row in read_lines("run/problems.jsonl"))


def test_a_server_that_takes_no_images_gives_a_clear_error(rlvr):
    with model_server(lambda body: (400, {"error": "m is not a multimodal model"})) as server:
        result = rlvr("eval", "visualmaze", "-n", 1, "-m", "m", "--base-url", server.url)
    assert_one_line_error(result, "needs a vision-language model")


@pytest.mark.parametrize(("image_tokens", "flags", "requests"), [(64, [], 4), (0, ["--no-image-check"], 3), (0, [], 0)])
def test_a_server_that_drops_the_image_is_found_out(rlvr, image_tokens, flags, requests):
    def respond(body):
        usage = {"prompt_tokens": 90 + image_tokens * (len(body["messages"][0]["content"]) - 1)}
        return 200, completion("up")[1] | {"usage": usage}

    with model_server(respond) as server:
        result = rlvr("eval", "visualmaze", "-n", 3, "-m", "m", "--base-url", server.url, "-o", "run", *flags)
    if requests:
        assert (result.returncode, len(server.requests)) == (0, requests)
    else:
        assert_one_line_error(result, "does not see it")
        assert not Path("run").exists()
