"""Every command's help, on a terminal of 80 columns."""

import re

import pytest
import typer

from rlvr_envs.cli import app

COMMANDS = typer.main.get_command(app).commands


@pytest.fixture(autouse=True)
def narrow_terminal(monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")


@pytest.mark.parametrize("name", COMMANDS)
def test_every_flag_is_whole_and_under_its_heading(rlvr, name):
    shown = rlvr(name, "--help").stdout
    assert [line for line in shown.splitlines() if len(line) > 80 or line.endswith("-") or "\u2026" in line] == []
    _, *parts = re.split(r"^(\S.*):\n(?=  )", shown, flags=re.MULTILINE)
    sections = dict(zip(parts[::2], parts[1::2], strict=True))
    for option in (each for each in COMMANDS[name].params if each.param_type_name == "option"):
        words = re.split(r"[\s,]+", sections[option.rich_help_panel or "Options"])
        assert {*option.opts, *option.secondary_opts} <= set(words)


def test_the_trainers_flags_are_grouped(rlvr):
    headings = re.findall(r"^(\S.*):$", rlvr("train", "--help").stdout, flags=re.MULTILINE)
    assert {"Task", "Sampling", "Updates", "GRPO", "PPO", "Memory and speed", "Output"} <= set(headings)


def test_the_list_of_commands_cuts_nothing(rlvr):
    shown = " ".join(rlvr("--help").stdout.split())
    assert all(f"{name} {' '.join(command.help.split())}" in shown for name, command in COMMANDS.items())
