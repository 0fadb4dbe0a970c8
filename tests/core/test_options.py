"""One struct gives flags, config keys and keyword arguments that agree."""

from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
import numpy as np
import pytest
import typer
from typer.testing import CliRunner

from rlvr_envs.cli.flags import with_flags
from rlvr_envs.core.options import Files, build, section
from rlvr_verifiers.errors import UsageError

setting = section("Baking")


class Oven(msgspec.Struct, frozen=True, kw_only=True):
    count: Annotated[int | None, setting("Loaves.", ge=1)] = None
    heat: Annotated[float, setting("Degrees.", gt=0)] = 200.0
    difficulty: Annotated[str, setting("Levels.")] = ""
    flour: Annotated[Literal["rye", "wheat"] | None, setting("The flour.")] = None
    recipes: Annotated[Files, setting("Files to read.")] = ""
    fan: Annotated[bool, setting("Blow.")] = True
    knobs: Annotated[dict[str, Any], setting("Overrides.")] = {}
    extra_body: Annotated[dict[str, Any], setting("A table.")] = {}


class Shelf(msgspec.Struct, frozen=True, kw_only=True):
    height: Annotated[int, setting("From the floor.")]


def test_flags_and_arguments_make_the_same_struct():
    made, app = [], typer.Typer()
    app.command()(with_flags(Oven)(lambda **settings: made.append(build(Oven, settings))))
    flags = '-n 3 --heat 0.5 -d 1,2 --flour rye --recipes ~/a --no-fan -k salt=2 --extra-body {"a":[1]}'
    for words in (flags.split(), []):
        assert CliRunner().invoke(app, words).exit_code == 0
    arguments = {"count": np.int64(3), "heat": np.float32(0.5), "difficulty": range(1, 3), "flour": "rye"}
    arguments |= {"recipes": [Path("~/a")], "fan": np.False_, "knobs": {"salt": np.int8(2)}, "extra_body": {"a": (1,)}}
    assert made == [build(Oven, arguments), Oven()]
    assert (made[0].recipes, made[0].difficulty, made[0].fan) == (str(Path.home() / "a"), "1,2", False)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"cout": 1}, "unknown setting 'cout'; did you mean count"),
        ({"zzz": 1}, "the settings are count, heat"),
        ({"salt": 1}, "A task's own settings go in `knobs`"),
        ({"knobs": ["salt"]}, "expected dict, got list"),
        ({"count": 0}, "count cannot be 0: expected int >= 1"),
        ({"count": True}, "count cannot be True"),
        ({"heat": float("inf")}, "heat must be a finite number"),
        ({"flour": "oat"}, "flour must be one of 'rye', 'wheat'"),
        ({"knobs": {"salt": object()}}, "knobs cannot be"),
    ],
)
def test_an_error_names_the_setting(given, message):
    with pytest.raises(UsageError, match=message):
        build(Oven, given)


def test_several_structs_share_one_set_of_arguments():
    given = {"count": 2, "heat": None, "height": 4}
    assert (build(Oven, given, Shelf), build(Shelf, given, Oven)) == (Oven(count=2), Shelf(height=4))
    with pytest.raises(UsageError, match="height is needed"):
        build(Shelf, {})
