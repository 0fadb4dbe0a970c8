import pytest

from rlvr_envs.core.problem import takes_turns
from rlvr_envs.rollout.scoring import result_for
from rlvr_envs.wrappers.stack import WRAPPERS
from tests.adapters import drivers
from tests.adapters.cases import cases

WHOLE, ONE_TURN = 99, 1


def adapter(driver, turns, *marks):
    return pytest.param(driver, turns, id=driver.__name__, marks=[getattr(pytest.mark, name) for name in marks])


def test_the_cases_cover_every_kind_of_reward():
    rewards = {case.expected for case in cases()}
    assert {(1, True), (1.1, True), (0, False), (-0.5, False)} <= rewards
    assert any(0 < reward < 1 for reward, _ in rewards) and any(case.rewards[0] == 0.1 for case in cases())


@pytest.mark.parametrize("name", WRAPPERS)
def test_every_wrapper_has_a_case_that_it_changes(name):
    def is_changed(case):
        replies = case.replies if takes_turns(case.bare) else case.replies[:1]
        return case.prompt != case.bare.prompt or case.expected[0] != result_for(case.bare, replies).reward

    own = [case for case in cases() if case.wrappers.keys() == {name}]
    assert any(map(is_changed, own))
    assert all(case.problem.prompt == case.row("verl")["prompt"][-1]["content"] == case.prompt for case in own)


@pytest.mark.parametrize(
    ("driver", "turns"),
    [
        adapter(drivers.rollout_loop, WHOLE),
        adapter(drivers.rollout_loop, ONE_TURN),
        adapter(drivers.evaluation, WHOLE),
        adapter(drivers.batch_of_scores, WHOLE),
        adapter(drivers.trainer, WHOLE),
        adapter(drivers.trainer_on_stored_rows, ONE_TURN),
        adapter(drivers.server_session, WHOLE),
        adapter(drivers.trl_reward, WHOLE),
        adapter(drivers.trl_remote_reward, WHOLE),
        adapter(drivers.trl_rollout, WHOLE, "model"),
        adapter(drivers.slime_reward, ONE_TURN),
        adapter(drivers.verl_remote_score, ONE_TURN),
        adapter(drivers.verl_agent_loop, WHOLE, "verl"),
        adapter(drivers.skyrl_env, WHOLE, "verl"),
        adapter(drivers.skyrl_env_of_one_turn, ONE_TURN, "verl"),
        adapter(drivers.openenv_client, WHOLE, "verl"),
        adapter(drivers.openrlhf_reward, ONE_TURN, "verl"),
        adapter(drivers.openrlhf_route, ONE_TURN, "verl"),
        adapter(drivers.openrlhf_agent, WHOLE, "verl"),
        adapter(drivers.verifiers_eval, WHOLE, "verifiers"),
    ],
)
def test_every_route_pays_what_the_gym_env_pays(driver, turns, request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    url = None if driver is drivers.verifiers_eval else request.getfixturevalue("url")
    found = [(round(reward, 6), bool(accuracy)) for reward, accuracy in driver(cases(turns), url)]
    assert found == [case.expected for case in cases(turns)]
