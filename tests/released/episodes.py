"""A stored row and a winning episode of every env. `python -m tests.released.episodes` writes a new release's."""

import gzip
import json

import gymnasium as gym

import rlvr_envs
from tests.helpers import ALL, FIXTURES

RELEASES = sorted(FIXTURES.glob("episodes_*.jsonl.gz"))


def stored_episodes(path):
    return [json.loads(line) for line in gzip.decompress(path.read_bytes()).splitlines()]


def winning_episode(env_id):
    env = gym.make(env_id, difficulty=3)
    env.reset(seed=0)
    replies, total, ended = [], 0.0, False
    while not ended:
        replies.append(env.unwrapped.oracle())
        _, reward, terminated, truncated, info = env.step(replies[-1])
        total, ended = total + reward, terminated or truncated
    assert info["correct"], env_id
    return env.unwrapped.problem.to_row() | {"replies": replies, "reward": total}


if __name__ == "__main__":
    text = "".join(json.dumps(winning_episode(env_id)) + "\n" for env_id in ALL)
    with (FIXTURES / f"episodes_{rlvr_envs.__version__}.jsonl.gz").open("xb") as fixture:
        fixture.write(gzip.compress(text.encode(), mtime=0))
