import gymnasium as gym
import pytest

from rlvr_envs import Problem, load_problems, score
from tests.helpers import FIXTURES, read_lines
from tests.released.episodes import RELEASES, stored_episodes

EPISODES = [pytest.param(row, id=f"{path.name}-{row['env_id']}") for path in RELEASES for row in stored_episodes(path)]


@pytest.mark.parametrize("path", RELEASES, ids=lambda path: path.name)
def test_the_rows_of_every_released_env_open_whole(path):
    rows, problems = stored_episodes(path), load_problems(path)
    surface = read_lines(FIXTURES / path.name.replace("episodes", "surface").removesuffix(".gz"))
    [env_ids] = [row["names"] for row in surface if row["of"] == "env ids"]
    assert {problem.env_id for problem in problems} == set(env_ids) - {"rlvr/Dataset-v0", "rlvr/Mixture-v0"}
    for row, problem in zip(rows, problems, strict=True):
        assert problem == Problem.from_row(row)
        assert (problem.id, problem.prompt, problem.answer) == (row["id"], row["prompt"], row["answer"])
        assert (list(problem.worked_steps), problem.image) == (row["worked_steps"], row["image"])


@pytest.mark.parametrize("row", EPISODES)
def test_a_released_winning_episode_still_wins(row):
    verdict = score(row, row["replies"])
    assert verdict.correct
    assert verdict.reward == pytest.approx(row["reward"])
    assert not score(row, [""])

    env = gym.make(row["env_id"])
    env.reset(options={"problem": row})
    assert sum(env.step(reply)[1] for reply in row["replies"]) == pytest.approx(row["reward"])
