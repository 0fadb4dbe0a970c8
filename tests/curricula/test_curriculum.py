"""The rules, the saved state, and the mixture env."""

import codecs
import json
import runpy
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from math import exp

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from hypothesis import given, settings
from hypothesis import strategies as st

from rlvr_envs import Curriculum, RlvrError, generate, register, score
from rlvr_envs.wrappers import Retry, SelfVerification
from tests.helpers import FIXTURES, ROOT
from tests.toy_tasks import Shout

MIXTURE, ORDER, SUMS = "rlvr/Mixture-v0", "rlvr/OrderStatistic-v0", "rlvr/Arithmetic-v0"


def play(curriculum, level, rewards, groups=1):
    for _ in range(groups):
        curriculum.update(curriculum.problem(0, difficulty=level), rewards)


def test_the_top_level_rises_at_nine_in_ten_over_eight_groups():
    curriculum = Curriculum(SUMS, "adaptive")
    play(curriculum, 0, [1] * 10, groups=7)
    assert curriculum.levels == {SUMS: [0]}
    play(curriculum, 0, [1] + [0.99] * 9)  # 71 of 80, since partial credit is not right.
    play(curriculum, 0, [1] * 9 + [0], groups=7)
    assert curriculum.levels == {SUMS: [0]}
    play(curriculum, 0, [1] * 9 + [0])
    assert curriculum.levels == {SUMS: [0, 1]}
    play(curriculum, 0, [1], groups=50)  # As when a loader has drawn far ahead.
    assert curriculum.levels == {SUMS: [0, 1]}


def test_draws_come_from_the_four_highest_levels_up_to_the_last():
    curriculum = Curriculum(SUMS, "adaptive", difficulty=[9, 0, 2, 3, 5, 7], min_groups=1)
    for level in (0, 2, 3, 5, 7, 9, 9):
        play(curriculum, level, True)
    assert {curriculum.sample().difficulty for _ in range(40)} == {3, 5, 7, 9}


@pytest.mark.parametrize("size", [1, 3, 7, 10])
def test_episodes_reported_one_by_one_add_up_to_groups(size):
    curriculum = Curriculum(SUMS, "adaptive")
    problem = curriculum.sample()
    for _ in range(8 * size):
        assert curriculum.levels[SUMS] == [0]
        curriculum.update(problem.to_row(), np.True_, group_size=size)
    assert curriculum.levels[SUMS] == [0, 1]


def test_a_schedule_ignores_the_rewards_and_fixed_levels_never_move():
    scheduled = Curriculum(SUMS, "scheduled", difficulty="1-4", groups_per_level=3, top_levels=2)
    fixed, seen = Curriculum(SUMS, difficulty="0-5"), []
    for _ in range(5):
        seen.append(scheduled.levels[SUMS])
        play(scheduled, 1, [0, 0], groups=3)
        play(fixed, 5, [1], groups=8)
    assert seen == [[1], [1, 2], [2, 3], [3, 4], [3, 4]]
    assert fixed.levels == {SUMS: [0, 1, 2, 3, 4, 5]} and Curriculum(SUMS).levels == {SUMS: [2]}


def test_a_names_weight_is_shared_by_its_envs():
    curriculum = Curriculum([SUMS, ORDER, "games"], weights=[3, 1, 0], difficulty=0)
    assert curriculum.weights == Curriculum([SUMS, ORDER, "games"], weights={"arithmetic": 3, "games": 0}).weights
    drawn = Counter(curriculum.sample().env_id for _ in range(400))
    assert drawn.keys() == {SUMS, ORDER} and 270 < drawn[SUMS] < 330
    assert Curriculum([SUMS, "games"], weights=[1, 1]).weights[SUMS] == pytest.approx(0.5)


def test_domain_sampling_is_the_softmax_of_what_is_left_to_learn():
    curriculum = Curriculum([SUMS, ORDER], weights="domain")
    assert curriculum.weights == {SUMS: 0.5, ORDER: 0.5}
    for _ in range(200):
        curriculum.update(generate(SUMS, 1)[0], [1.1, 1.1])
        curriculum.update(generate(ORDER, 1)[0], [1, 0, 0, 0])
    assert curriculum.weights[SUMS] == pytest.approx(1 / (1 + exp(0.75 / 0.3)))
    assert sum(curriculum.sample().env_id == SUMS for _ in range(200)) < 30


@settings(max_examples=20)
@given(st.lists(st.booleans(), max_size=30), st.integers(0, 30), st.sampled_from(["adaptive", "scheduled"]))
def test_a_restored_curriculum_goes_on_as_an_unbroken_one(verdicts, stop, rule):
    def new():
        pace = {"min_groups": 2} if rule == "adaptive" else {"groups_per_level": 5}
        return Curriculum([SUMS, ORDER], rule, difficulty="0-3", weights="domain", **pace)

    unbroken, broken = new(), new()
    for at, verdict in enumerate(verdicts):
        if at == stop % len(verdicts):
            saved, broken = json.dumps(broken.state_dict(), sort_keys=True), new()
            broken.load_state_dict(json.loads(saved))
        problem = unbroken.sample()
        assert problem == broken.sample()
        unbroken.update(problem, verdict)
        broken.update(problem, verdict)
    assert broken.state_dict() == unbroken.state_dict()


def test_a_file_of_format_1_loads_however_it_was_saved(tmp_path):
    text = (FIXTURES / "curriculum_v1.json").read_text()
    for saved in (text.encode(), codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode(), text.encode("utf-16")):
        (tmp_path / "saved.json").write_bytes(saved)
        curriculum = Curriculum.load(tmp_path / "saved.json")
        assert curriculum.levels == {SUMS: [0, 1], ORDER: [0]} and curriculum.state_dict() == json.loads(text)
    with pytest.raises(RlvrError, match="exists"):
        curriculum.save(tmp_path / "saved.json")
    with pytest.raises(RlvrError, match="rule = 'adaptive'"):
        Curriculum([SUMS, ORDER], difficulty="0-3").load_state_dict(json.loads(text))
    for damaged, message in (
        (text[:40], "not valid JSON"),
        (text.replace('"format_version": 1', '"format_version": 2'), "format_version"),
        (text.replace('"promotions": 1', '"promotions": -1'), "promotions"),
        (text.replace("Arithmetic", "Maze", 1), "different envs"),
    ):
        (tmp_path / "saved.json").write_text(damaged)
        with pytest.raises(RlvrError, match=message):
            Curriculum.load(tmp_path / "saved.json")


def test_a_shared_file_loses_no_update_and_repeats_no_position(tmp_path):
    Curriculum(ORDER, difficulty=3).save(tmp_path / "shared.json")
    one, other = (Curriculum.load(tmp_path / "shared.json", shared=True) for _ in range(2))

    def work(curriculum):
        curriculum.update(problem := curriculum.sample(), 1)
        return problem.id

    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(work, [one, other] * 15))) == 30
    assert Curriculum.load(tmp_path / "shared.json").state_dict()["state"]["groups"] == 30


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "give the envs"),
        ({"envs": "mase"}, "rlvr/Maze-v0"),
        ({"envs": MIXTURE}, "name the envs"),
        ({"envs": SUMS, "curriculum": "clever"}, "'adaptive'"),
        ({"envs": SUMS, "weights": [1, 2]}, "one weight for each"),
        ({"envs": SUMS, "weights": [0]}, "above 0"),
        ({"envs": SUMS, "weights": [float("nan")]}, "from 0 up"),
        ({"envs": SUMS, "weights": {"maze": 1}}, "not among"),
        ({"envs": SUMS, "weights": "even"}, "'domain'"),
        ({"envs": SUMS, "curriculum": "adaptive", "pass_accuracy": 90}, "<= 1.0.*pass_accuracy"),
        ({"envs": SUMS, "min_groups": 3}, "the adaptive curriculum"),
        ({"envs": SUMS, "domain_target": 3}, "weights='domain'"),
        ({"envs": SUMS, "min_group": 3}, "min_group"),
        ({"envs": SUMS, "difficulty": "0-999"}, "difficulty"),
        ({"envs": SUMS, "split": "dev"}, "'test'"),
        ({"envs": SUMS, "seed": 1}, "reset"),
        ({"envs": SUMS, "curriculum": Curriculum(SUMS)}, "its own settings"),
    ],
)
def test_bad_settings_are_named(arguments, message):
    with pytest.raises(RlvrError, match=message):
        gym.make(MIXTURE, **arguments)


def test_bad_rewards_change_nothing():
    curriculum = Curriculum(SUMS, "adaptive")
    problem, before = curriculum.problem(0), curriculum.state_dict()
    for arguments in ((problem, []), (problem, [1, float("nan")]), (problem, None), (generate(ORDER, 1)[0], 1)):
        with pytest.raises(RlvrError):
            curriculum.update(*arguments)
    assert curriculum.state_dict() == before


def test_a_mixture_refuses_images(scratch_registry):
    register("toy/Picture-v0", Shout, family="vision")
    with pytest.raises(RlvrError, match="only text"):
        gym.make(MIXTURE, envs=[SUMS, "toy/Picture-v0"])


def test_a_mixture_plays_every_kind_of_env_and_names_what_it_drew():
    names = ["arithmetic", "mazewalk", "toolchain"]
    env = gym.make(MIXTURE, envs=names, curriculum="adaptive", min_groups=1, split="test", step_credit=0)
    check_env(gym.make(MIXTURE, envs=names).unwrapped, skip_render_check=True)
    env.reset(seed=0)
    for _ in range(20):
        prompt, info = env.reset()
        problem, replies = env.unwrapped.problem, []
        assert (info["env_id"], info["difficulty"], prompt) == (problem.env_id, problem.difficulty, problem.prompt)
        assert problem.split == "test"
        while "correct" not in info:
            replies.append(env.unwrapped.oracle())
            *_, info = env.step(replies[-1])
        assert info["correct"] and score(problem, replies).reward == 1
    assert all(levels[-1] > 0 for levels in env.unwrapped.curriculum.levels.values())
    assert env.reset(options={"difficulty": 7})[1]["difficulty"] == 7
    with pytest.raises(RlvrError, match="not in this mixture"):
        env.reset(options={"problem": generate(ORDER, 1)[0]})


def test_a_curriculum_hears_of_first_attempts_and_of_verifications():
    env = Retry(gym.make(MIXTURE, envs=SUMS, curriculum="adaptive", min_groups=1))
    env.reset(seed=0)
    env.step("No idea.")
    assert env.step(env.unwrapped.oracle())[4]["correct"] and env.unwrapped.curriculum.levels == {SUMS: [0]}
    env = SelfVerification(env.env)
    env.reset()
    env.step(env.oracle())
    assert env.unwrapped.curriculum.levels == {SUMS: [0, 1]}


def test_vector_envs_share_one_curriculum():
    bare, given = gym.make_vec(MIXTURE, 8, envs=[ORDER], curriculum="adaptive"), Curriculum(ORDER, "adaptive")
    wrapped = gym.make_vec(MIXTURE, 8, "sync", {"autoreset_mode": "SameStep"}, [Retry], curriculum=given)
    for envs, curriculum in ((bare, bare.curriculum), (wrapped, given)):
        assert len(set(envs.reset(seed=0)[0])) == 8
        envs.step(envs.call("oracle"))
        assert curriculum.levels == {ORDER: [0, 1]}


def test_worker_processes_share_one_through_its_file(tmp_path):
    Curriculum(ORDER, "adaptive").save(tmp_path / "shared.json")
    curriculum = Curriculum.load(tmp_path / "shared.json", shared=True)
    options = {"autoreset_mode": "SameStep", "shared_memory": False}
    envs = gym.make_vec(MIXTURE, 2, "async", options, curriculum=curriculum)
    envs.reset(seed=0)
    for _ in range(4):
        envs.step(envs.call("oracle"))
    envs.close()
    assert curriculum.levels == {ORDER: [0, 1]}


def test_the_adaptive_rule_wastes_fewer_groups_than_uniform_levels(scratch_registry):
    simulate = runpy.run_path(str(ROOT / "benchmarks" / "curriculum.py"))["simulate"]
    uniform, adaptive = (simulate(30, 0.03, 1.0, 0, rule=rule) for rule in ("fixed", "adaptive"))
    assert 2 * (adaptive["all_right"] + adaptive["all_wrong"]) < uniform["all_right"] + uniform["all_wrong"]
