"""The manual builds as a site with no warning, and its API reference is whole."""

import re
import subprocess
import sys
from importlib import import_module

import griffe
import pytest

from tests.helpers import ROOT
from tests.project.pages import DOCS
from tests.released.surface import MODULES

PUBLIC_NAMES = [f"{module}.{name}" for module in MODULES for name in import_module(module).__all__ if name[0] != "_"]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """The build is strict, so a broken link or anchor fails it, and so does a page that the nav leaves out."""
    folder = tmp_path_factory.mktemp("site")
    command = [sys.executable, "-m", "mkdocs", "build", "--site-dir", folder]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return folder


def test_the_api_reference_shows_every_public_name(site):
    html = "".join(page.read_text(encoding="utf-8") for page in (site / "reference" / "api").rglob("*.html"))
    assert [name for name in PUBLIC_NAMES if f'id="{name}"' not in html] == []


def test_the_api_pages_name_every_public_name_in_plain_markdown():
    text = "".join(page.read_text(encoding="utf-8") for page in (DOCS / "reference" / "api").glob("*.md"))
    assert [name for name in PUBLIC_NAMES if f"`{name.rpartition('.')[2]}`" not in text] == []


def test_every_public_name_has_a_docstring():
    loader = griffe.GriffeLoader(search_paths=[ROOT, ROOT / "generators", ROOT / "verifiers", ROOT / "baselines"])
    for package in ("rlvr_verifiers", "rlvr_generators", "rlvr_envs", "rlvr_baselines"):
        loader.load(package)
    assert [name for name in PUBLIC_NAMES if not loader.modules_collection[name].docstring] == []


def test_the_site_loads_nothing_from_other_hosts(site):
    fetched = re.compile(r'<(?:script|img|link)\b[^>]*(?:src|href)="(?:https?:)?//[^"]+')
    assert [tag for page in site.rglob("*.html") for tag in fetched.findall(page.read_text(encoding="utf-8"))] == []


def test_the_readmes_links_lead_somewhere():
    """It is the one page that is not on the site."""
    links = re.findall(r"\]\((?!https?:)([^)#\s]+)", (ROOT / "README.md").read_text(encoding="utf-8"))
    assert links and [link for link in links if not (ROOT / link).exists()] == []
