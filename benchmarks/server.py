"""100,000 replies from 64 clients through `rlvr serve`, with malformed requests, beside scoring in process."""

import json
import random
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from http.client import HTTPConnection
from pathlib import Path

import psutil
from measuring import megabytes

from rlvr_envs import generate, score

sys.path.append(str(Path(__file__).parent.parent))
from tests.adapters.serving import serving

REPLIES, CLIENTS, ROUNDS, MALFORMED_SHARE = 100_000, 64, 5, 0.05
MALFORMED = ['{"items": [{"problem"', "[]", '{"items": [{"problem": {}, "reply": "1"}]}', "[" * 10_000]


def attempts() -> list[tuple[dict, str]]:
    """Right answers, other problems' answers and no answer, each after a paragraph of working."""
    problems, working = generate(["arithmetic", "countdown", "sudoku", "maze", "zebra"], 2_000), "Let me think. " * 50
    answers = [f"<answer>{problem.answer}</answer>" for problem in problems]
    return [(each.to_row(), working + (answers[at], answers[at - 5], "")[at % 3]) for at, each in enumerate(problems)]


def client(url: str, seed: int, count: int, batch: int, items: list[str], expected: list[dict]) -> tuple[int, int]:
    """How many verdicts were right, and how many malformed requests were refused."""
    rng, connection, right, refused = random.Random(seed), HTTPConnection(url.removeprefix("http://")), 0, 0

    def post(body: str) -> tuple[int, dict]:
        connection.request("POST", "/score", body)
        response = connection.getresponse()
        return response.status, json.load(response)

    for start in range(0, count, batch):
        if rng.random() < MALFORMED_SHARE:
            status, body = post(rng.choice(MALFORMED))
            assert status in (400, 422) and body["error"]
            refused += 1
        chosen = rng.choices(range(len(items)), k=min(batch, count - start))
        _, body = post(f'{{"items": [{",".join(items[at] for at in chosen)}]}}')
        right += sum(expected[at].items() <= got.items() for at, got in zip(chosen, body["results"], strict=True))
    return right, refused


def main() -> None:
    pairs = attempts()
    expected = [asdict(score(*pair)) for pair in pairs]
    items = [json.dumps({"problem": row, "reply": reply}) for row, reply in pairs]
    started = time.perf_counter()
    for at in range(REPLIES):
        score(*pairs[at % len(pairs)])
    local = REPLIES / (time.perf_counter() - started)
    print(f"In process: {local:,.0f} replies a second.\n")
    print("| batch | right verdicts | refused requests | replies a second | against in process | MB after each fifth |")
    print("| ---: | ---: | ---: | ---: | ---: | --- |")
    shares = [len(range(number, REPLIES // ROUNDS, CLIENTS)) for number in range(CLIENTS)]
    for batch in (1, 32):
        with serving() as server, ThreadPoolExecutor(CLIENTS) as pool:
            outcomes, memory, started = [], [], time.perf_counter()
            for done in range(ROUNDS):
                work = [
                    (server.url, done * CLIENTS + at, count, batch, items, expected) for at, count in enumerate(shares)
                ]
                outcomes += pool.map(client, *zip(*work, strict=True))
                memory.append(f"{megabytes(psutil.Process(server.pid)):.0f}")
            rate = REPLIES / (time.perf_counter() - started)
        right, refused = map(sum, zip(*outcomes, strict=True))
        print(
            f"| {batch} | {right:,} | {refused:,} | {rate:,.0f} | {rate / local:.2f} | {', '.join(memory)} |",
            flush=True,
        )
        assert right == REPLIES


if __name__ == "__main__":
    main()
