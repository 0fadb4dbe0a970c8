"""A flag that is given twice."""

import pytest
import typer

from rlvr_envs.cli import app
from rlvr_envs.cli.arguments import refuse_lost_values
from tests.helpers import assert_one_line_error

COMMANDS = typer.main.get_command(app).commands


@pytest.mark.parametrize(
    ("words", "flag"),
    [
        ("eval arithmetic -m m -d 1 --difficulty=2", "--difficulty"),
        ("generate arithmetic -d1 -d 2 -o d", "--difficulty"),
        ("eval -m m --suite quick --suite full", "--suite"),
        ('eval maze -m m --extra-body {"a":1} --extra-body {"b":2}', "--extra-body"),
        ("--sandbox auto train -c grpo-cpu --config ppo-cpu", "--config"),
        ("probe a.csv -m m --control b.csv --control c.csv", "--control"),
        ("decontaminate a.csv -o b.csv --text-column x --text-column y", "--text-column"),
    ],
)
def test_a_second_input_list_or_table_is_refused(rlvr, words, flag):
    assert_one_line_error(rlvr(*words.split()), f"{flag} takes one value")


@pytest.mark.parametrize(
    "words", ["-d 1 -d 1", "-n 1 -n 2", "--data a --data b", "--system-prompt -d1 -d 2", "-d 1 -- -d 2", "--json -d"]
)
def test_repeats_that_lose_nothing_pass(words):
    assert refuse_lost_values(words.split(), COMMANDS["eval"].params) is None


def test_every_flag_for_data_is_repeatable():
    flags = [each for command in COMMANDS.values() for each in command.params if each.opts[0].endswith("-data")]
    assert len(flags) >= 4 and all(each.multiple for each in flags)
