"""Cheap strategies for fill-in crosswords. Each slot is a variable, and its value is a word's place in the bank."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache, partial
from typing import NamedTuple

from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.greedy import Choose, greedy_rules
from rlvr_generators.strategies.grids import filling, likeliest
from rlvr_generators.strategies.grids.counting import WeighedFillings
from rlvr_generators.strategies.propagation import Constraint, Network, all_different, mask_of, values_in
from rlvr_generators.wording import listed

REPEATS, _CROSSINGS = "that no word is used twice", "the crossings"
REACHES = (1, 2)
"""How many crossings away `surest_first` looks."""
Crossing = tuple[tuple[int, int], tuple[int, int]]
"""For each of two slots, its number and the place of the shared letter in it."""


class Facts(NamedTuple):
    slots: Sequence[Sequence[tuple[int, int]]]
    bank: Sequence[str]


def crossings(slots: Sequence[Sequence[tuple[int, int]]]) -> list[Crossing]:
    through = defaultdict(list)
    for number, slot in enumerate(slots):
        for place, cell in enumerate(slot):
            through[cell].append((number, place))
    return [(users[0], users[1]) for users in through.values() if len(users) == 2]


def network(facts: Facts, ignored: str = "") -> Network:
    having: dict[int, dict[str, int]] = defaultdict(lambda: defaultdict(int))
    for number, word in enumerate(facts.bank):
        for place, letter in enumerate(word):
            having[place][letter] |= 1 << number

    @cache
    def partners(here: int, there: int, words: int) -> int:
        """The words that have, in place `there`, a letter which one of these has in place `here`."""
        return sum(
            [
                having[there][letter]
                for letter, owners in having[here].items()
                if owners & words and letter in having[there]
            ]
        )

    def narrow(here: int, there: int, masks: list[int]) -> list[int]:
        first, second = masks
        return [first & partners(there, here, second), second & partners(here, there, first)]

    pairs = [] if ignored == _CROSSINGS else filling.heeded(crossings(facts.slots), ignored)
    constraints = [
        Constraint((one, other), partial(narrow, here, there), is_exact=True) for (one, here), (other, there) in pairs
    ]
    if ignored != REPEATS:
        constraints.append(all_different(range(len(facts.slots))))
    masks = [mask_of(n for n, word in enumerate(facts.bank) if len(word) == len(slot)) for slot in facts.slots]
    return Network(masks, constraints)


def without_self_crossing(facts: Facts) -> Network:
    """As `network`, but each crossing also knows that its two words differ. That rules out word squares early."""
    whole = network(facts)

    def narrow(crossing: Constraint, masks: list[int]) -> list[int]:
        first, second = crossing.narrow(masks)
        for word in [1 << word for word in values_in(first & second)]:
            first &= crossing.narrow([word, second & ~word])[0] | ~word
            second &= crossing.narrow([first & ~word, word])[1] | ~word
        return [first, second]

    *pairs, no_repeats = whole.constraints
    return Network(whole.masks, [*(pair._replace(narrow=partial(narrow, pair)) for pair in pairs), no_repeats])


def weighed(facts: Facts) -> list[int]:
    """It takes the word that a few rounds of weighing the crossings favour most, and never undoes a choice."""
    whole = without_self_crossing(facts)
    return likeliest.guessed(whole, WeighedFillings(whole).shares)


def _answer(facts: Facts, values: Sequence[int]) -> str:
    return listed(facts.bank[value] for value in values)


def filled(facts: Facts, whole: Network, start: Sequence[int], choose: Choose) -> list[int]:
    """From the masks `start`, it takes a word for the tightest slot, propagates, and never undoes a choice."""
    masks, crossed = list(start), defaultdict(list)
    for (one, here), (other, there) in crossings(facts.slots):
        crossed[one].append((here, other, there))
        crossed[other].append((there, one, here))
    while undecided := [slot for slot, mask in enumerate(masks) if mask & mask - 1]:
        slot = min(undecided, key=lambda slot: masks[slot].bit_count())
        options = {word: [1.0, -sum([mask >> word & 1 for mask in masks])] for word in values_in(masks[slot])}
        for here, other, there in crossed[slot]:
            letters = [facts.bank[word][there] for word in values_in(masks[other])]
            for word, features in options.items():
                features[0] *= letters.count(facts.bank[word][here])
        whole.assign(masks, slot, choose(options))
    return [mask.bit_length() - 1 for mask in masks]


def surest_first(facts: Facts, whole: Network, start: Sequence[int], reach: int) -> list[int]:
    """As `filled`, but over all slots it takes the word that leads its rivals by most, in ways to fill nearby slots."""
    masks, pairs = list(start), crossings(facts.slots)
    while undecided := [slot for slot, mask in enumerate(masks) if mask & mask - 1]:
        ways = [dict.fromkeys(values_in(mask), 1) for mask in masks]
        for _ in range(reach):
            nearer, ways = ways, [dict.fromkeys(words, 1) for words in ways]
            for (one, here), (other, there) in (*pairs, *(pair[::-1] for pair in pairs)):
                by_letter: dict[str, int] = defaultdict(int)
                for word, count in nearer[other].items():
                    by_letter[facts.bank[word][there]] += count
                for word in ways[one]:
                    ways[one][word] *= by_letter[facts.bank[word][here]]
        totals = [max(1, sum(words.values())) for words in ways]
        shares = [(count / totals[slot], slot, word) for slot in undecided for word, count in ways[slot].items()]
        whole.assign(masks, *max(shares)[1:])
    return [mask.bit_length() - 1 for mask in masks]


def taking_back(whole: Network, start: Sequence[int], rng: Rng) -> list[int]:
    """It guesses a word for a tightest slot, and takes a guess back only if propagation refutes it at once."""
    masks = list(start)
    while undecided := [slot for slot, mask in enumerate(masks) if mask & mask - 1]:
        slot = min(rng.shuffled(undecided), key=lambda slot: masks[slot].bit_count())
        word, tried = 1 << rng.choice(values_in(masks[slot])), masks.copy()
        if whole.suppose(tried, slot, word):
            masks = tried
        elif not whole.suppose(masks, slot, ~word):
            break
    return [mask.bit_length() - 1 for mask in masks]


def _fill_taking_back(facts: Facts, rng: Rng) -> str:
    whole = network(facts)
    return _answer(facts, taking_back(whole, whole.propagated(), rng))


def _fill_surest_first(reach: int, facts: Facts, _: Rng) -> str:
    whole = network(facts)
    return _answer(facts, surest_first(facts, whole, whole.propagated(), reach))


def _fill(facts: Facts, choose: Choose) -> str:
    whole = network(facts)
    return _answer(facts, filled(facts, whole, whole.propagated(), choose))


STRATEGIES = [
    *filling.filling_rules(network, _answer, REPEATS, _CROSSINGS, filling.A_THIRD),
    Strategy("a guess, taken back if it fails at once", "propagation", _fill_taking_back),
    Strategy(
        "no word crosses itself, and a guess when stuck",
        "propagation",
        lambda facts, rng: _answer(facts, without_self_crossing(facts).guessed(rng)),
    ),
    Strategy("the surest word, by weighing the crossings", "greedy", lambda facts, _: _answer(facts, weighed(facts))),
    *greedy_rules(_fill, "choice left to crossing slots", "scarcity of other slots for the word"),
    *(
        Strategy(f"the surest word, by the slots up to {reach} away", "greedy", partial(_fill_surest_first, reach))
        for reach in REACHES
    ),
]
