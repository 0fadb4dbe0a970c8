"""The manual's Python examples run, and print what it says that they print."""

import re
import tomllib
from contextlib import ExitStack
from pathlib import Path

import pytest

from rlvr_baselines.config_files import read_settings, resolve
from rlvr_baselines.problems import Problems
from tests.adapters.serving import serving
from tests.project.pages import (
    DOCS,
    HUB_MODEL,
    PAGES,
    assert_prints_what_is_shown,
    examples_of,
    name_of,
    save_shown_files,
)

REWARD_SERVER = "http://127.0.0.1:8000"


def script_of(page):
    return "\n".join(examples_of(page, "python"))


def case_for(page):
    script = script_of(page)
    downloads_a_model = HUB_MODEL.search(script) or "rlvr_baselines" in script
    return pytest.param(page, id=name_of(page), marks=pytest.mark.model if downloads_a_model else ())


@pytest.mark.parametrize("page", [case_for(page) for page in PAGES if script_of(page)])
def test_a_pages_python_runs_from_top_to_bottom(page, fresh_python, tmp_path):
    script = script_of(page)
    save_shown_files(page, tmp_path)
    with ExitStack() as servers:
        if REWARD_SERVER in script:
            script = script.replace(REWARD_SERVER, servers.enter_context(serving()).url)
        (tmp_path / "page.py").write_text(script, encoding="utf-8")
        result = fresh_python("page.py")
    assert result.returncode == 0, result.stderr
    assert_prints_what_is_shown(page, "python", result.stdout)


def test_the_sample_config_is_valid():
    [text] = examples_of(DOCS / "reference" / "training.md", "toml")
    assert Problems(resolve(read_settings(tomllib.loads(text)), {})).train(0).env_id == "rlvr/Sudoku-v0"


def test_the_sample_recipe_gives_its_dataset(rlvr):
    [text] = examples_of(DOCS / "reference" / "datasets.md", "toml")
    Path("recipe.toml").write_text(re.sub(r"(?m)^(train|test|held_out) = \d+$", r"\1 = 100", text))
    assert rlvr("generate", "recipe.toml", "--out", "data").returncode == rlvr("check", "data").returncode == 0
