import json
import os
import re
import sys
from functools import partial

import pytest

from rlvr_envs.auditing import guessing, hedging, rewards, run, stability, strategies, surface
from rlvr_envs.auditing.checks import audit_env
from rlvr_envs.auditing.findings import CHECKS, AuditSettings, Finding, lower_bound
from rlvr_envs.auditing.processes import FreshProcesses, ProcessError
from rlvr_envs.auditing.sample import Sample
from rlvr_envs.episodes.episode import begin
from tests.auditing.broken_tasks import register_broken_tasks
from tests.helpers import AGENTS, ALL, CODE, ROOT, one_of_each_kind

BROKEN = [
    ("WrongKey", "2", "oracle", "the oracle loses"),
    ("Raises", "2", "oracle", "ZeroDivisionError"),
    ("PaysForNan", "2", "junk", "nan"),
    ("CrashesOnJunk", "2", "junk", "ValueError"),
    ("PaysForEcho", "2", "junk", "echoing"),
    ("ChecksLengthOnly", "2", "swap", "another problem's answer"),
    ("YesOrNo", "2", "constant", "always"),
    ("AnswerInPrompt", "2", "copy", "copying"),
    ("FewInstances", "0", "variety", "only 50 instances"),
    ("FewInstances", "3", "variety", "repeat an id"),
    ("NoisyIdentity", "0", "splits", "two splits"),
    ("HashOrder", "2", "stable", "another process"),
    ("GlobalRandom", "2", "stable", "another process"),
    ("Flat", "2-3", "measure", "does not rise"),
    ("PaysForHedges", "2", "hedge", "several answers"),
    ("LongestOption", "2", "surface", "picks a word of the prompt"),
    ("LongestInOneLine", "2", "surface", "picks a word of the prompt"),
    ("LongestInCapitals", "2", "surface", "picks a word of the prompt"),
    ("NegativeFloor", "2", "oracle", "credit_floor must be from 0 to 1"),
    ("StrategyGivesANumber", "3", "strategies", "'seven' must return text or None, not int"),
    ("TellingWord", "2 --draws 200", "surface", "picks a common answer"),
    ("IdleFact", "2", "strategies", "ignore the second number"),
    ("GreedyIsEnough", "5", "strategies", "the highest number"),
    ("NoCaseSplit", "5", "strategies", "one constraint at a time"),
    ("LooseGame", "2", "strategies", "ignore the hints"),
    ("GenerousCredit", "5", "dense", "of dense reward"),
    ("EasierHigherUp", "2-3", "trend", "at level 2"),
    ("FewClasses", "0", "variety", "only 40 classes"),
    ("Reordered", "0", "symmetry", "reordered"),
    ("Renamed", "0", "symmetry", "renamed"),
    ("Renumbered", "0", "symmetry", "renumbered"),
    ("Turned", "0", "symmetry", "turned"),
    ("WeakInvariant", "0", "symmetry", "disguised copy"),
    ("NeverReturns", "2-4 --max-seconds 0.2", "returns", "did not return"),
    ("HangsOnJunk", "3 --max-seconds 0.2", "returns", "the verifier on '<answer>9**9"),
    ("Dies", "2", "returns", "exit status 7"),
    ("Slow", "3 --max-seconds 0.01", "speed", "take over 0.01 s"),
]


def failures(result):
    findings = [finding for level in json.loads(result.stdout)["levels"] for finding in level["findings"]]
    return {finding["check"]: finding["failure"] for finding in findings if finding["failure"]}


@pytest.fixture
def audit_broken(rlvr, scratch_registry):
    register_broken_tasks()
    return partial(rlvr, "audit")


@pytest.fixture
def no_second_process(monkeypatch):
    """Audits in this process, and leaves out the check `stable`, which starts two more."""
    monkeypatch.setattr(run, "_watched_audit", lambda _, *job: audit_env(*job))
    monkeypatch.setattr(stability, "stable", lambda *_: {})


def only_at_level(level, check):
    return lambda sample: check(sample) if sample.source.difficulty == level else Finding(check.__name__)


@pytest.fixture
def fewer_wrong_replies(monkeypatch):
    """The best guess is chosen on a few problems, and a flood ends its episode at the second turn."""
    whole_episode = Sample.reply

    def reply(sample, problem, text):
        if len(text) < 5_000:
            return whole_episode(sample, problem, text)
        episode = begin(problem)
        while episode.verdict is None:
            episode.step(text, is_last=episode.turns > 0)
        return episode.verdict

    monkeypatch.setattr(Sample, "reply", reply)
    monkeypatch.setattr(guessing, "_CHOOSING_FROM", 5)
    monkeypatch.setattr(guessing, "_CHOOSING_FROM_CODE", 2)


@pytest.mark.parametrize("env_id", ALL)
def test_every_env_passes_a_brief_audit(env_id, monkeypatch, no_second_process, fewer_wrong_replies):
    """The golden hashes already show that another process gets the same problems."""
    levels, draws = ((3,), 10) if env_id in CODE + AGENTS else ((3, 4), 30)  # Running code takes long.
    # Level 4 is there to be compared with level 3, so it is spared the checks that try many wrong replies.
    guesses = ((guessing, "constant"), (guessing, "copy"), (hedging, "hedge"), (surface, "surface"))
    for module, name in ((rewards, "junk"), *guesses, (strategies, "strategies")):
        monkeypatch.setattr(module, name, only_at_level(3, getattr(module, name)))
    if env_id not in one_of_each_kind():
        monkeypatch.setattr(rewards, "_ODD", ())
    reports = audit_env(env_id, AuditSettings(levels, draws, max_seconds=60))
    assert [report.failures for report in reports] == [[]] * len(levels)


def test_the_task_that_the_broken_ones_vary_passes_in_full(audit_broken):
    result = audit_broken("Sound", "-d", "0,3", "--json")
    assert (result.returncode, failures(result)) == (0, {})


@pytest.mark.parametrize(("name", "levels", "check", "message"), BROKEN)
def test_a_broken_task_fails_its_check(audit_broken, request, name, levels, check, message):
    if check not in ("stable", "returns"):
        request.getfixturevalue("no_second_process")
    quick = [] if "--draws" in levels else ["--quick"]
    result = audit_broken(f"broken/{name}-v0", *quick, "--json", "-d", *levels.split())
    assert result.returncode == 1 and message in failures(result)[check]
    if name == "NeverReturns":
        below, hung, _ = json.loads(result.stdout)["levels"]
        assert below["status"] == "passed" and "of broken_tasks.py, in generate" in hung["findings"][0]["failure"]


@pytest.mark.parametrize(
    ("name", "level", "checks"),
    [
        ("TurnedInOneSplit", 0, "symmetry"),
        ("OrderCounts", 0, "symmetry"),
        ("CreditAboveTheFloor", 5, "strategies,dense"),
        ("GreedyIsEnough", 4, "strategies"),
    ],
)
def test_a_mended_or_innocent_twin_passes(audit_broken, no_second_process, name, level, checks):
    assert "1 of 1 levels pass" in audit_broken(name, "--quick", "-d", level, "--checks", checks).stdout


def test_a_task_without_strategies_is_unprobed_and_has_not_passed(audit_broken, no_second_process):
    result = audit_broken("Unprobed", "--quick", "-d", 3)
    assert result.returncode == 0 and "0 of 1 levels pass. 1 is unprobed" in result.stdout
    report = json.loads(audit_broken("Unprobed", "--quick", "-d", 3, "--json").stdout)
    assert (report["passed"], report["unprobed"]) == (False, ["broken/Unprobed-v0"])


def test_an_exemption_covers_only_its_levels_and_shows_the_figure(audit_broken, no_second_process):
    shown = audit_broken("Excused", "--quick", "-d", "2-3", "--checks", "strategies").stdout
    assert re.search(r"EXEMPT \S+ level 2, strategies: .* wins \d+%.* one addend", shown)
    assert "FAIL broken/Excused-v0 level 3" in shown


def test_the_table_shows_the_best_strategy_at_each_level(audit_broken, no_second_process):
    shown = audit_broken("GreedyIsEnough", "--quick", "-d", "2,5,9", "--checks", "strategies").stdout
    assert re.search(r"level 2 +level 5 +level 9\n\S+ +the highest number +100% +100% +100%", shown)


@pytest.mark.parametrize("check", ["dense", "trend"])
def test_a_check_with_no_rule_to_judge_is_refused(check):
    with pytest.raises(ValueError, match="judges the rules that other checks try"):
        run.audit("arithmetic", checks=[check])


def test_no_process_starts_after_an_interrupt():
    processes = FreshProcesses()
    processes.close()
    with pytest.raises(ProcessError, match="stopped before it began"):
        processes.call("rlvr/Arithmetic-v0", int)


def test_knobs_are_audited_too(rlvr, no_second_process):
    assert (
        "does not rise" in failures(rlvr("audit", "maze", "--quick", "-d", "3-4", "-k", "moves=8", "--json"))["measure"]
    )


def test_every_check_has_a_broken_task():
    assert {check for _, _, check, _ in BROKEN} == set(CHECKS)


def test_workers_find_plugins_and_the_table_names_the_failure(fresh_python):
    plugin = {"RLVR_PLUGINS": "tests.auditing.broken_tasks", "PYTHONPATH": os.pathsep.join([str(ROOT), *sys.path])}
    result = fresh_python("-m", "rlvr_envs", "audit", "Sound", "YesOrNo", "--quick", "-d", 2, "--workers", 2, **plugin)
    assert "FAIL broken/YesOrNo-v0 level 2, constant" in result.stdout and "1 of 2 levels pass" in result.stdout


def test_a_guess_fails_only_when_surely_over_the_limit():
    assert lower_bound(65, 500) < 0.1 < lower_bound(75, 500)
