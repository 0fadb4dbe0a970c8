import json
from pathlib import Path

import pytest

from tests.rollout.model_server import model_server


@pytest.fixture
def evaluate(rlvr):
    """Runs `rlvr eval` against a scripted server."""

    def run(respond, *arguments, out="run"):
        with model_server(respond) as server:
            result = rlvr("eval", "--model", "m", "--base-url", server.url, "--out", out, "--retries", 0, *arguments)
        result.requests, stored = server.requests, Path(out, "results.json")
        result.results = json.loads(stored.read_text()) if stored.exists() else None
        return result

    return run
