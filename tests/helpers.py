import json
import socket
import time
from contextlib import suppress
from functools import cache
from pathlib import Path

import rlvr_envs
from rlvr_envs.core.registry import find
from rlvr_verifiers import verify
from rlvr_verifiers.spec import Spec

ROOT = Path(__file__).parent.parent
FIXTURES = ROOT / "tests" / "fixtures"
ALL = rlvr_envs.list_envs()
SINGLE_TURN = rlvr_envs.list_envs(multi_turn=False)
CODE = rlvr_envs.list_envs("code")
VISION = rlvr_envs.list_envs("vision")
PUZZLES = [env_id for env_id in SINGLE_TURN if env_id not in CODE + VISION]
"""The single-turn envs that score in microseconds."""
MULTI_TURN = rlvr_envs.list_envs(multi_turn=True)
AGENTS = rlvr_envs.list_envs("agents")
GAMES = [env_id for env_id in MULTI_TURN if env_id not in AGENTS]


@cache
def one_of_each_kind():
    """The first env of each kind of verifier, and of each world that uses it. Matrices of replies run on these."""
    first = {}
    for env_id in ALL:
        [problem] = rlvr_envs.generate(env_id, 1, difficulty=1)
        first.setdefault((problem.verifier["kind"], find(env_id).world_class()), env_id)
    return list(first.values())


def tagged(answer):
    return f"<answer>{answer}</answer>"


def judge(verifier, reply, **settings):
    """Through the stored form of the spec, as every real verdict goes."""
    return verify(json.dumps(Spec(verifier, **settings).to_dict()), reply)


def read_lines(path):
    return [json.loads(line) for line in Path(path).read_text().splitlines()]


def write_lines(path, records):
    Path(path).write_text("".join(json.dumps(record) + "\n" for record in records))


def assert_one_line_error(result, *fragments):
    assert result.returncode not in (0, None)
    assert result.stderr.startswith("rlvr: ") and result.stderr.count("\n") == 1, result.stderr
    for fragment in fragments:
        assert fragment in result.stderr


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def processes_in(folder):
    """The ids of the processes that work in a folder."""
    found = []
    for link in Path("/proc").glob("[0-9]*/cwd"):
        with suppress(OSError):
            if str(link.readlink()).startswith(str(folder)):
                found.append(int(link.parent.name))
    return found


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def verl_row(truth, question="What is it?", **columns):
    messages = [{"role": "user", "content": question}] if isinstance(question, str) else question
    return {"prompt": messages, "reward_model": {"style": "rule", "ground_truth": truth}} | columns
