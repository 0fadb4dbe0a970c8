"""Run the example plugin's task through every command."""

import json

from tests.generators.reading import integers
from tests.helpers import read_lines, tagged, write_lines
from tests.rollout.model_server import completion, model_server


def other_divisor(prompt):
    """Not the reference, so only the plugin's own checker can accept it."""
    number = integers(prompt)[0]
    return str(number // next(divisor for divisor in range(2, number) if number % divisor == 0))


def use_with_every_command(rlvr, folder):
    def output(*arguments, **settings):
        result = rlvr(*arguments, **settings)
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    assert "acme/Divisor-v0" in output("list")
    prompt = json.loads(output("show", "acme/Divisor-v0", "--json"))["sample"]["prompt"]
    assert "Reward: 1" in output("play", "divisor", "--seed", "0", input=other_divisor(prompt))
    output("generate", "divisor", "-n", "5", "-o", "problems.jsonl")
    rows = read_lines(folder / "problems.jsonl")
    write_lines(folder / "replies.jsonl", [{"id": r["id"], "reply": tagged(other_divisor(r["prompt"]))} for r in rows])
    assert "100.0%" in output("score", "problems.jsonl", "replies.jsonl")
    with model_server(lambda body: completion(tagged(other_divisor(body["messages"][0]["content"])))) as server:
        assert "100.0%" in output("eval", "divisor", "-n", "3", "--model", "m", "--base-url", server.url)
    assert "2 of 2 levels pass" in output("audit", "divisor", "--quick", "-d", "0,9")
