"""Every `rlvr` command that the README and the docs show runs. Long ones run in a short form, on tiny models."""

import io
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from rlvr_envs import generate, load_problems
from tests.adapters.serving import serving
from tests.baselines.test_vision import save_tiny_vlm
from tests.helpers import write_lines
from tests.project.pages import HUB_MODEL, PAGES, assert_prints_what_is_shown, examples_of, name_of, save_shown_files
from tests.rollout.model_server import completion, model_server
from tests.worlds.agents.test_software import PROJECT

# Other commands, and where they run instead.
ELSEWHERE = {
    r"pip install|python3 -m venv|^\. .*activate": "test_packaging.py and the install scripts",
    r"scripts/(test|vllm-cpu/install)\.sh": "these tests' own run",
    r"python scripts/pin_suites": "test_suites.py",
    r"accelerate launch --multi_gpu|torchrun ": "test_sharding.py, on CPUs",
    r"rlvr gpu-check": "test_gpu_check.py, in its small form",
    r"vf-eval": "test_same_rewards.py",
}
SHORTER = {
    r"--(train|count) [0-9]{3,}": r"--\1 12",
    r"--test [0-9]+": "--test 3",
    r"--samples [0-9]+": "--samples 2",
    r"--suite quick": "arithmetic --count 4",
    r"(audit \w+)( --quick)?": r"\1 --quick --difficulty 2",
    r"--with freezegun": "",
    r"0\.0\.0\.0": "127.0.0.1",
    r"--chat-template-kwargs '.*?'": "",
    r"^\S*(\.venv/bin/|run\.sh )": "",
}
SHORT_RUN = (
    "--steps 1 --problems-per-step 4 --group-size 2 --max-tokens 3 --max-context 0 --eval-problems 2 --warmup-steps 0"
)


def commands_of(page):
    blocks = "".join(examples_of(page, "bash"))
    lines = re.sub(r" +#.*", "", blocks.replace("\\\n", "")).splitlines()
    return [command for line in lines for command in line.split(" && ")]


def lay_out_inputs(page):
    """The files that the page takes for granted."""
    if page.stem.startswith("decontaminat"):
        for seed, name in enumerate(["train", "gsm8k_test", "math500", "fresh"]):
            rows = generate("WordProblem", 6, seed=seed)
            write_lines(f"{name}.jsonl", [{"question": row.prompt, "answer": row.answer} for row in rows])
    Path("mine.csv").write_text("question,answer\nWhat is 2 + 2?,4\n")
    Path("held-out.csv").write_text("question,answer\nWhat is 3 + 2?,5\n")
    write_lines("replies.jsonl", [{"reply": "4"}])
    for name, text in PROJECT.items():
        Path("path/to/project", name).parent.mkdir(parents=True, exist_ok=True)
        Path("path/to/project", name).write_text(text)
    save_shown_files(page, Path.cwd())


def shortened(command, model, url):
    for pattern, short in SHORTER.items():
        command = re.sub(pattern, short, command)
    return HUB_MODEL.sub(model, command).replace("http://localhost:8000/v1", url)


def in_a_shell(command):
    path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    return subprocess.run(command, shell=True, capture_output=True, text=True, env=os.environ | {"PATH": path})


def quick_arguments(arguments, model):
    """Adds the flags that keep a run short, and that let a page write to one folder twice."""
    if arguments[0] == "train":
        return [*arguments, "--model", model, *SHORT_RUN.split(), *([] if "--resume" in arguments else ["--overwrite"])]
    if arguments[0] == "eval":
        return [*arguments, "--max-tokens", "3"]
    if arguments[0] == "generate":
        return [*arguments, "--overwrite"]
    return arguments


@pytest.mark.parametrize("page", [page for page in PAGES if commands_of(page)], ids=name_of)
def test_a_pages_commands_run(page, rlvr, tiny, tmp_path, monkeypatch):
    model = save_tiny_vlm(tmp_path / "vlm", "idefics3") if page.stem == "vision" else tiny
    lay_out_inputs(page)
    monkeypatch.setattr("sys.stdin", io.StringIO("A\n" * 20))
    printed = ""
    with model_server(lambda _: completion("I do not know.")) as server:
        for shown in commands_of(page):
            command = shortened(shown, model, server.url)
            if re.search("|".join(ELSEWHERE), command):
                continue
            words = shlex.split(command)
            if words[0] == "export":
                name, _, value = command.removeprefix("export ").partition("=")
                monkeypatch.setenv(name, in_a_shell(f"echo {value}").stdout.strip())
                continue
            if "serve" in words:
                token = {"RLVR_TOKEN": "0123456789abcdef"} if "TOKEN" in command else {}
                with serving(*words[words.index("serve") + 1 :], **token):
                    continue
            if words[1:3] == ["score", "data"]:
                write_lines("replies.jsonl", [{"id": load_problems("data/test")[0].id, "reply": "4"}])
            if words[0] != "rlvr" or "RLVR_PLUGINS" in os.environ:  # Plugins load when the package does.
                result = in_a_shell(command)
            else:
                result = rlvr(*quick_arguments(words[1:], model))
            assert result.returncode == 0, f"{command}\n{result.stdout}\n{result.stderr}"
            printed += result.stdout
    assert_prints_what_is_shown(page, "bash", printed)
