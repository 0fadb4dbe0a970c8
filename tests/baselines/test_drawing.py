"""Groups that teach nothing are replaced as they end."""

import random
from types import SimpleNamespace

from hypothesis import given
from hypothesis import strategies as st

from rlvr_baselines.drawing import Drawing
from rlvr_baselines.grpo import has_signal
from rlvr_baselines.ranks import Ranks
from rlvr_envs.rollout.loop import Trajectory
from tests.baselines.helpers import config

FIRST, PER_STEP, ROUNDS = 40, 3, 2
SETTINGS = config(problems_per_step=PER_STEP, group_size=2, resample_rounds=ROUNDS)


def new_drawing():
    """Each problem is its own place in the step."""
    problems = SimpleNamespace(train=lambda position: position - FIRST)
    return Drawing(SETTINGS, problems, Ranks(), FIRST, lambda problem, *_: problem, has_signal, 0)


def ended(start, teaches):
    reward = float(teaches and start.sample)
    return Trajectory(start.key, start.problem, start.sample, reward=reward, info={"correct": bool(reward)})


@given(st.lists(st.booleans(), min_size=9, max_size=9), st.integers())
def test_the_step_takes_the_shortest_stretch_that_has_enough_groups_in_any_order_of_endings(teaches, seed):
    drawing, in_flight, rng = new_drawing(), [], random.Random(seed)
    while in_flight := [*in_flight, *iter(drawing.next_start, None)]:
        start = in_flight.pop(rng.randrange(len(in_flight)))
        drawing.take(ended(start, teaches[start.problem]))
    stretch = next((count for count in range(10) if sum(teaches[:count]) == PER_STEP), PER_STEP * (1 + ROUNDS))
    draws = [drawing.draws[FIRST + place] for place in range(len(drawing.draws))]
    assert [draw.is_kept for draw in draws] == teaches[:stretch]
    assert all([episode.sample for episode in draw.group] == [0, 1] for draw in draws)


def test_a_replacement_starts_while_the_other_groups_are_still_playing():
    drawing = new_drawing()
    for start in list(iter(drawing.next_start, None))[:2]:
        drawing.take(ended(start, teaches=False))
    assert [start.problem for start in iter(drawing.next_start, None)] == [PER_STEP, PER_STEP]
