import pytest

from tests.helpers import FIXTURES, read_lines
from tests.released import surface

RELEASES = sorted(FIXTURES.glob("surface_*.jsonl"))
for_each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.stem)


def pinned(release, kind):
    return {row["of"]: row[kind] for row in read_lines(release) if kind in row}


def missing_names(released, now):
    gone = {group: sorted(set(names) - set(now.get(group, ()))) for group, names in released.items()}
    return {group: names for group, names in gone.items() if names}


def takes_every_old_call(old, new):
    return (
        new["positional"][: len(old["positional"])] == old["positional"]
        and set(new["names"]) >= set(old["names"])
        and set(new["required"]) <= set(old["required"])
    )


@for_each_release
def test_no_released_name_flag_id_knob_or_setting_has_gone(release):
    assert missing_names(pinned(release, "names"), surface.names()) == {}


@for_each_release
def test_every_released_call_still_fits_its_signature(release):
    now, released = surface.signatures(), pinned(release, "signatures")
    assert [name for name, old in released.items() if not (name in now and takes_every_old_call(old, now[name]))] == []


def test_a_lost_flag_is_noticed():
    now = surface.names()
    now["flags of rlvr eval"].remove("--data")
    assert missing_names(pinned(RELEASES[0], "names"), now) == {"flags of rlvr eval": ["--data"]}


@pytest.mark.parametrize(
    ("changed", "fits"),
    [
        (lambda a, b=1, c=2, *, d=3, e=4: None, True),
        (lambda b, a=1, *, d=3: None, False),
        (lambda a, b, *, d=3: None, False),
        (lambda a, b=1: None, False),
        (lambda a, *, b=1, d=3: None, False),
    ],
)
def test_only_a_change_that_breaks_a_call_is_noticed(changed, fits):
    old = surface.parameters_of(lambda a, b=1, *, d=3: None)
    assert takes_every_old_call(old, surface.parameters_of(changed)) == fits
