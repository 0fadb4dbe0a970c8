"""A user's own task, checker and world, found in a fresh process."""

import shutil
from dataclasses import dataclass

import gymnasium as gym
import pytest

import rlvr_envs
from rlvr_envs import Draft, RlvrError, Task, World, knob, register
from rlvr_verifiers import Number, read_integer
from tests.core.own_task import use_with_every_command
from tests.helpers import ROOT, assert_one_line_error, tagged

EXAMPLE = ROOT / "examples" / "acme_tasks" / "acme_tasks.py"


def test_a_module_in_the_working_folder_works_with_every_command(fresh_python, tmp_path):
    shutil.copy(EXAMPLE, tmp_path)
    use_with_every_command(
        lambda *arguments, input="": fresh_python(
            "-m", "rlvr_envs", *arguments, input=input, RLVR_PLUGINS="acme_tasks"
        ),
        tmp_path,
    )
    without = fresh_python("-m", "rlvr_envs", "score", "problems.jsonl", "replies.jsonl")
    assert_one_line_error(without, "unknown verifier kind 'acme.divides'", "RLVR_PLUGINS")


def test_the_verifiers_find_a_plugins_kind_on_their_own(fresh_python, tmp_path):
    shutil.copy(EXAMPLE, tmp_path)
    spec = {"kind": "acme.divides", "version": 1, "args": {"number": 15}}
    code = f"import rlvr_verifiers; print(rlvr_verifiers.verify({spec}, '<answer>5</answer>').status)"
    assert fresh_python("-c", code, RLVR_PLUGINS="acme_tasks").stdout == "correct\n"


def test_a_plugin_that_does_not_import_is_one_clear_line(fresh_python):
    result = fresh_python("-m", "rlvr_envs", "list", RLVR_PLUGINS="no_such_module")
    assert_one_line_error(result, "no_such_module")
    assert "PluginError" in fresh_python("-c", "import rlvr_envs as r; r.list_envs()", RLVR_PLUGINS="nope").stderr


@dataclass(frozen=True)
class Secret(Task):
    highest: int = knob("largest secret", low=10)

    @classmethod
    def at_level(cls, level):
        return cls(1000 * 2**level)

    def generate(self, rng):
        secret = rng.between(1, self.highest)
        return Draft("Guess my number.", secret, str(secret), Number(secret))


class HigherOrLower(World):
    max_turns = 20

    def act(self, action):
        guess = read_integer(action)
        self.answer, self.done = action, guess == self.rules.exact
        return "Higher." if guess < self.rules.exact else "Not higher."

    def oracle(self):
        return self.rules.value


def test_a_world_of_ones_own(scratch_registry):
    register("test/Secret-v0", Secret, world=HigherOrLower)
    env = gym.make("test/Secret-v0")
    env.reset(seed=0)
    assert env.step(tagged(0))[0].startswith("Higher.")
    assert env.step(tagged("x"))[0].startswith("Invalid move.")
    assert env.step(env.unwrapped.oracle())[1:3] == (1, True)
    assert rlvr_envs.list_envs("custom", multi_turn=True) == ["test/Secret-v0"]


def test_a_short_name_means_the_newest_version_unless_it_is_ambiguous(scratch_registry):
    for env_id in ("test/Secret-v2", "test/Secret-v10", "test/Maze-v0"):
        register(env_id, Secret)
    assert rlvr_envs.generate("secret", 1)[0].env_id == "test/Secret-v10"
    with pytest.raises(RlvrError, match="could be rlvr/Maze-v0 or test/Maze-v0"):
        rlvr_envs.generate("maze", 1)


def test_bad_registrations_are_refused(scratch_registry):
    @dataclass(frozen=True)
    class Clashing(Secret):
        split: int = knob("takes an env argument's name", default=1)

    for env_id, message in [("Secret", "must look like"), ("rlvr/Maze-v0", "taken"), ("CartPole-v1", "taken")]:
        with pytest.raises(RlvrError, match=message):
            register(env_id, Secret)
    register("test/Clashing-v0", Clashing)
    with pytest.raises(RlvrError, match="takes the name of an env argument"):
        gym.make("test/Clashing-v0")
