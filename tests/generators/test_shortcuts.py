"""Every declared strategy is played, at the first level where all of them must lose.

The sample is small, so this catches only a shortcut that has come back in force. The audit measures them.
"""

import pytest

from rlvr_envs.auditing.checks import audit_env
from rlvr_envs.auditing.findings import AuditSettings
from rlvr_envs.core.registry import find
from tests.helpers import AGENTS, ALL, CODE

PROBED = [env_id for env_id in ALL if env_id not in AGENTS + CODE]


@pytest.mark.parametrize("env_id", PROBED)
def test_no_strategy_wins_at_level_5(env_id):
    [report] = audit_env(env_id, AuditSettings((5,), draws=12, max_seconds=60, checks=("strategies", "dense")))
    assert report.status == "passed", report.findings


@pytest.mark.parametrize("env_id", PROBED)
def test_every_level_declares_strategies_with_names_of_their_own(env_id):
    for level in range(10):
        names = [strategy.name for strategy in find(env_id).task_class().at_level(level).strategies()]
        assert names and len(set(names)) == len(names), level
