"""The attributes of Zebra puzzles. No value occurs under two of them."""

from typing import NamedTuple

from rlvr_generators.wording import NAMES


class Attribute(NamedTuple):
    name: str
    resident: str
    """How a clue refers to the resident who has a value."""
    values: tuple[str, ...]


def _attribute(name: str, resident: str, values: str) -> Attribute:
    return Attribute(name, resident, tuple(values.split()))


ATTRIBUTES = (
    Attribute("Name", "{}", NAMES),
    _attribute("Pet", "the {} owner", "cat dog ferret gecko hamster parrot rabbit turtle"),
    _attribute("Drink", "the {} drinker", "cider cocoa coffee juice lemonade milk tea water"),
    _attribute("Job", "the {}", "baker dentist farmer judge nurse pilot plumber tailor"),
    _attribute("Instrument", "the {} player", "banjo cello flute harp oboe piano trumpet violin"),
    _attribute("Sport", "the {} fan", "archery boxing cricket fencing golf hockey rowing tennis"),
    _attribute("Fruit", "the {} eater", "apple cherry fig grape mango melon pear plum"),
    _attribute("Hat", "the person in the {} hat", "black blue brown green purple red white yellow"),
    _attribute("Birthplace", "the person born in {}", "Cairo Delhi Dublin Hanoi Lagos Lima Oslo Quito"),
    _attribute("Flower", "the {} grower", "aster crocus dahlia lilac orchid peony poppy tulip"),
)
