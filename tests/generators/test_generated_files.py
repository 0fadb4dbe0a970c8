"""What `python -m scripts.update_tasks` writes is up to date, and the command moves nothing that is pinned."""

import json
import shutil
from dataclasses import dataclass, replace

import pytest

from rlvr_envs import register
from rlvr_envs.auditing.checks import audit_env
from rlvr_generators.math.arithmetic import Arithmetic
from rlvr_generators.math.order_statistic import OrderStatistic
from rlvr_verifiers import Number
from rlvr_verifiers.kinds import BUILT_IN_MODULES
from rlvr_verifiers.verifier import verifier_class
from scripts.update_tasks import COMMAND, Refusal, audit_results, gallery, golden, short_name, tables
from scripts.update_tasks.refresh import built_in_envs, refresh

BUILT_IN = built_in_envs()
RUN = f"run `{COMMAND}`"
OLD, NEW = "rlvr/Arithmetic-v0", "rlvr/Fresh-v0"


def assert_written(files):
    stale = [str(path) for path, text in files.items() if not path.exists() or path.read_text("utf-8") != text]
    assert not stale, RUN


@pytest.mark.every_env
def test_the_catalogue_is_current():
    assert_written(tables.catalogue())


def test_the_table_of_kinds_is_current():
    assert_written(tables.kinds_table())
    assert all(verifier_class(kind).__module__ == f"rlvr_verifiers.{name}" for kind, name in BUILT_IN_MODULES.items())


@pytest.mark.every_env
def test_the_gallery_is_current():
    assert_written(gallery.pages(BUILT_IN))
    assert not [*gallery.stale_pictures(BUILT_IN), *gallery.left_over(BUILT_IN)], RUN


def test_every_env_has_audit_results_and_hashes():
    rows = audit_results.stored_lines()
    assert sorted(rows) == sorted(map(short_name, BUILT_IN)), RUN
    assert_written(audit_results.page(BUILT_IN, rows))
    assert all(sorted(hashes) == BUILT_IN for hashes in golden.pinned().values()), RUN


@pytest.mark.parametrize("env_id", BUILT_IN)
def test_golden_hashes_pin_every_id(env_id):
    for path, hashes in golden.fingerprints(env_id).items():
        assert hashes == golden.pinned()[path].get(env_id), f"the problems must match {path.name}; for advice, {RUN}"


@pytest.fixture
def project(tmp_path, monkeypatch, scratch_registry):
    """A copy of the generated files, in which Arithmetic is released. Gives a function that reads them."""
    for module, name in ((golden, "PATH"), (golden, "SPECS_PATH"), (golden, "REVISIONS_PATH"), (audit_results, "PAGE")):
        path = getattr(module, name)
        monkeypatch.setattr(module, name, shutil.copyfile(path, tmp_path / path.name))
    monkeypatch.setattr(gallery, "FOLDER", tmp_path / "gallery")
    gallery.FOLDER.mkdir()
    monkeypatch.setattr(golden, "released_revisions", lambda: {OLD: Arithmetic.revision})
    # Another process would not see what a test has patched.
    monkeypatch.setattr("rlvr_envs.auditing.run._watched_audit", lambda _, *job: audit_env(*job))
    monkeypatch.setattr("rlvr_envs.auditing.stability.stable", lambda *_: {})
    refresh([OLD])
    return lambda: {path.name: path.read_text() for path in tmp_path.rglob("*.*")}


def change(monkeypatch, task, **changes):
    generate = task.generate
    monkeypatch.setattr(task, "generate", lambda self, rng: replace(generate(self, rng), **changes))


@dataclass(frozen=True)
class Fresh(Arithmetic):
    """A task that no release has."""


def test_a_new_task_is_added_repinned_and_removed_without_a_trace(project, monkeypatch):
    before = project()
    register(NEW, Fresh, family="logic")
    refresh([OLD, NEW], quick=True, max_seconds=60, difficulty="2-3")
    added = project()
    assert list(json.loads(added["golden.json"])) == [OLD, NEW] and "## Fresh" in added["logic.md"]
    assert "\n| Fresh | 60 | " in added["audit-results.md"] and "\n| Fresh | 2/2 | " in added["audit-results.md"]

    monkeypatch.setattr(Fresh, "example", "54321")
    with pytest.raises(Refusal, match="add --repin Fresh"):
        refresh([OLD, NEW])
    assert project() == added
    refresh([OLD, NEW], repin=["fresh"], quick=True, max_seconds=60, difficulty="2-3")
    assert project()["golden.json"] != added["golden.json"]

    refresh([OLD])
    assert project() == before


def test_a_task_that_fails_its_audit_is_not_pinned(project, monkeypatch):
    before = project()
    register(NEW, Fresh)
    change(monkeypatch, Fresh, verifier=Number(1))
    with pytest.raises(Refusal, match="the oracle loses"):
        refresh([OLD, NEW], quick=True, difficulty="2")
    assert project() == before


@pytest.mark.parametrize(
    ("env_ids", "repin", "message"),
    [([OLD], [], "raise its `revision`"), ([OLD], [OLD], "cannot be pinned anew"), ([], [], "cannot be removed")],
)
def test_a_released_task_never_moves(project, monkeypatch, env_ids, repin, message):
    before = project()
    change(monkeypatch, Arithmetic, verifier=Number(1))
    with pytest.raises(Refusal, match=message):
        refresh(env_ids, repin=repin)
    assert project() == before


def test_a_new_revision_lets_a_released_task_move_once_until_the_next_release(project, monkeypatch):
    released, brief = Arithmetic.revision, {"quick": True, "max_seconds": 60, "difficulty": "2-3"}
    monkeypatch.setattr(golden, "released_revisions", lambda: {OLD: released})
    monkeypatch.setattr(Arithmetic, "revision", released + 1)
    monkeypatch.setattr(Arithmetic, "example", "N")
    with pytest.raises(Refusal, match="retire that suite"):
        refresh([OLD], **brief)
    monkeypatch.setattr(golden, "check_suites", lambda _: None)
    refresh([OLD], **brief)
    assert json.loads(project()["golden_revisions.json"]) == {OLD: str(released + 1)}

    monkeypatch.setattr(Arithmetic, "example", "M")
    with pytest.raises(Refusal, match="add --repin Arithmetic"):
        refresh([OLD], **brief)


def test_a_shortcut_that_wins_is_refused_or_else_listed(project, monkeypatch):
    register(NEW, Fresh)
    change(monkeypatch, Fresh, answer="7", verifier=Number(7))
    brief = {"quick": True, "max_seconds": 60, "difficulty": "2-3", "checks": ["constant,measure,speed"]}
    with pytest.raises(Refusal, match="always '7' wins"):
        refresh([OLD, NEW], **brief)
    refresh([OLD, NEW], allow_misses=True, **brief)
    assert "- Fresh, level 2: \"always '7'\" wins 100.0% of 30 problems" in project()["audit-results.md"]


def test_releases_and_suites_freeze_their_envs(monkeypatch):
    assert {OLD, "rlvr/VisualMaze-v0"} <= golden.released_revisions().keys()
    change(monkeypatch, OrderStatistic, question="What is it?")
    with pytest.raises(Refusal, match="frozen suite full-v2"):
        golden.check_suites(["rlvr/OrderStatistic-v0"])


def test_a_game_without_a_world_is_told_where_to_put_one(monkeypatch, tmp_path):
    monkeypatch.setattr(tables, "WORLDS", tmp_path)
    with pytest.raises(Refusal, match=r"needs a class named \w+World, in a module of rlvr_envs/worlds/agents/"):
        tables.catalogue()


def test_two_checkers_cannot_share_a_kind(monkeypatch, tmp_path):
    monkeypatch.setattr(tables, "VERIFIERS", tmp_path)
    (tmp_path / "rules").mkdir()
    for name in ("one", "other"):
        (tmp_path / "rules" / f"{name}.py").write_text('class Checker:\n    kind = "same"\n')
    with pytest.raises(Refusal, match=r"'same' is in both rules\.one and rules\.other"):
        tables.kinds_table()
