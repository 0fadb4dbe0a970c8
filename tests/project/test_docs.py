import re
import tomllib
from pathlib import Path

import pytest

from rlvr_baselines.config_files import read_settings, resolve
from rlvr_baselines.problems import Problems
from tests.helpers import ROOT

PAGES = [ROOT / "README.md", *sorted(page for page in (ROOT / "docs").rglob("*.md") if page.parent.name != "gallery")]
PYTHON_BLOCK = re.compile(r"^```python\n(.*?)^```", re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize(
    "page",
    [
        pytest.param(page, id=page.name, marks=[pytest.mark.model] * (page.name == "training.md"))
        for page in PAGES
        if "```python" in page.read_text()
    ],
)
def test_a_pages_python_runs_from_top_to_bottom(page, fresh_python, tmp_path):
    (tmp_path / "page.py").write_text("\n".join(PYTHON_BLOCK.findall(page.read_text())))
    result = fresh_python("page.py")
    assert result.returncode == 0, result.stderr


def test_the_sample_config_is_valid():
    [text] = re.findall(r"```toml\n(.*?)```", (ROOT / "docs" / "reference" / "training.md").read_text(), re.DOTALL)
    assert Problems(resolve(read_settings(tomllib.loads(text)), {})).train(0).env_id == "rlvr/Sudoku-v0"


def test_the_sample_recipe_gives_its_dataset(rlvr):
    [text] = re.findall(r"```toml\n(.*?)```", (ROOT / "docs" / "reference" / "datasets.md").read_text(), re.DOTALL)
    Path("recipe.toml").write_text(text)
    assert rlvr("generate", "recipe.toml", "--out", "data").returncode == rlvr("check", "data").returncode == 0


def test_the_tutorials_task_passes_the_audit(fresh_python, tmp_path):
    first_block = PYTHON_BLOCK.findall((ROOT / "docs" / "how-to" / "own-task.md").read_text())[0]
    (tmp_path / "my_tasks.py").write_text(first_block)
    result = fresh_python("-m", "rlvr_envs", "audit", "gcd", "--quick", RLVR_PLUGINS="my_tasks")
    assert result.returncode == 0, result.stdout + result.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#\s]+)", page.read_text())
    assert [link for link in links if not (page.parent / link).exists()] == []
