"""Hashes that pin each id. `python -m tests.envs.golden` adds new ids and leaves pinned ones alone."""

import hashlib
import json

import rlvr_envs
from tests.helpers import ALL, FIXTURES

PATH = FIXTURES / "golden.json"


def fingerprints(env_id):
    def fingerprint(level):
        problems = rlvr_envs.generate(env_id, 3, difficulty=level)
        problems += rlvr_envs.generate(env_id, 1, difficulty=level, split="test", seed=1)
        content = json.dumps([[problem.id, problem.prompt, problem.answer] for problem in problems])
        return hashlib.sha256(content.encode()).hexdigest()[:8]

    return " ".join(map(fingerprint, range(10)))


if __name__ == "__main__":
    pinned = json.loads(PATH.read_text()) if PATH.exists() else {}
    pinned |= {env_id: fingerprints(env_id) for env_id in ALL if env_id not in pinned}
    PATH.write_text(json.dumps(pinned, indent=2, sort_keys=True) + "\n")
