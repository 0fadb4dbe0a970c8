"""A sound task, and one variant for each way in which an audit can fail. It also loads as a plugin."""

import os
import random
import re
import time
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise

from rlvr_envs import Draft, Exemption, Strategy, Task, World, knob, register
from rlvr_generators.strategies.greedy import greedy_rules
from rlvr_generators.strategies.omission import omissions
from rlvr_generators.strategies.propagation import Network, mask_of, one_of, propagation
from rlvr_generators.symmetry import least_turn, random_turn
from rlvr_generators.wording import NAMES, drawn
from rlvr_verifiers import Number, Text, Verifier, Wrong, read_integer


def numbers_in(text):
    return [int(digits) for digits in re.findall(r"[0-9]+", text)]


def one_addend(question, kind, rng):
    return str(numbers_in(question)[kind == "the first number"])


@dataclass(frozen=True)
class Sound(Task):
    example = "N"
    measure_name = "digits"

    digits: int = knob("digits in each number", low=1)

    @classmethod
    def at_level(cls, level):
        return cls(level + 3)

    def generate(self, rng):
        return self.sum_of(*(rng.between(10 ** (self.digits - 1), 10**self.digits) for _ in range(2)))

    def sum_of(self, a, b):
        return Draft(f"Add {a} and {b}.", sorted([a, b]), str(a + b), self.checker(a + b), measure=self.digits)

    def checker(self, total):
        return Number(total)

    def strategies(self):
        return omissions(one_addend, "the first number", "the second number")


@dataclass(frozen=True)
class Faulty(Verifier):
    kind = "broken.faulty"

    total: int
    fault: str

    def check(self, answer):
        if self.fault == "crashes":
            return int(answer) == self.total
        if self.fault == "hangs" and "**" in answer:
            time.sleep(600)
        if self.fault == "nan" and answer == "nan":
            return True
        if self.fault == "consolation" and answer != str(self.total):
            raise Wrong("Nice try.", 0.1)
        if self.fault == "any":
            return self.total in numbers_in(answer[:2_000])
        number = read_integer(answer)
        if self.fault == "near" and number != self.total:
            raise Wrong("Not quite.", min(number, self.total) / max(number, self.total))
        return len(str(number)) == len(str(self.total)) if self.fault == "length" else number == self.total


class WrongKey(Sound):
    def checker(self, total):
        return Number(total + 1)


class Raises(Sound):
    def generate(self, rng):
        return self.sum_of(1 // rng.below(10), 1)


class PaysForNan(Sound):
    def checker(self, total):
        return Faulty(total, "nan")


class CrashesOnJunk(Sound):
    def checker(self, total):
        return Faulty(total, "crashes")


class PaysForEcho(Sound):
    def checker(self, total):
        return Faulty(total, "consolation")


class ChecksLengthOnly(Sound):
    def checker(self, total):
        return Faulty(total, "length")


class YesOrNo(Sound):
    def generate(self, rng):
        parity = rng.below(2)
        return replace(super().generate(rng), answer=str(parity), verifier=Number(parity))


class AnswerInPrompt(Sound):
    def generate(self, rng):
        draft = super().generate(rng)
        return replace(draft, question=f"{draft.question} Is it 3, {draft.answer} or 5?")


class FewInstances(Sound):
    def generate(self, rng):
        return self.sum_of(rng.below(50), 10**self.digits)


class NoisyIdentity(FewInstances):
    def generate(self, rng):
        return replace(super().generate(rng), identity=rng.random())


class HashOrder(Sound):
    def generate(self, rng):
        draft = super().generate(rng)
        return replace(draft, question=draft.question + " ".join(set("abcdefghijkl")))


class GlobalRandom(Sound):
    def generate(self, rng):
        return self.sum_of(random.randrange(10**9), rng.below(10**9))


class Flat(Sound):
    @classmethod
    def at_level(cls, level):
        return cls(6)


class Slow(Sound):
    def generate(self, rng):
        time.sleep(0.02)
        return super().generate(rng)


class PaysForHedges(Sound):
    def checker(self, total):
        return Faulty(total, "any")


class LongestOption(Sound):
    """The right code is always the longest one, at any place."""

    def generate(self, rng):
        codes = [f"k{rng.below(10**5):05}" for _ in range(19)]
        right = f"k{rng.below(10**7):07}"
        question = f"Which code opens the safe: {' '.join(rng.shuffled([*codes, right]))}?"
        return Draft(question, sorted([*codes, right]), right, Text(right), measure=self.digits)

    def strategies(self):
        return ()


class LongestInOneLine(LongestOption):
    def generate(self, rng):
        right = f"k{rng.below(10**7):07}"
        codes = rng.shuffled([right, *(f"k{rng.below(10**5):05}" for _ in range(4))])
        options = " ".join(f"({letter}) {code}" for letter, code in zip("ABCDE", codes, strict=True))
        letter = "ABCDE"[codes.index(right)]
        return Draft(f"Which code opens the safe? {options}", sorted(codes), letter, Text(letter))


class LongestInCapitals(LongestOption):
    def generate(self, rng):
        draft = super().generate(rng)
        return replace(draft, question=draft.question.upper())


class TellingWord(LongestOption):
    """A word of the question gives away which of twelve answers is right."""

    def generate(self, rng):
        answer = rng.below(12)
        question = f"{NAMES[answer]} drew ticket {rng.between(10**8, 10**9)}. What is the prize?"
        return Draft(question, question, str(100 + answer), Number(100 + answer), measure=self.digits)


class IdleFact(Sound):
    def generate(self, rng):
        return self.sum_of(rng.between(1, 10**9), rng.between(1, 99) if rng.chance(0.3) else 0)


class GreedyIsEnough(Sound):
    def generate(self, rng):
        numbers = rng.sample(range(10**6), 12)
        best = sum(sorted(numbers)[-2:])
        question = f"What is the largest sum of two of {numbers}?"
        return Draft(question, sorted(numbers), str(best), Number(best), measure=self.digits, facts=numbers)

    def strategies(self):
        def pick_two(numbers, choose):
            first = choose({number: [number] for number in numbers})
            return str(first + choose({number: [number] for number in numbers if number != first}))

        return greedy_rules(pick_two, "number")


class NoCaseSplit(Sound):
    """Each digit follows from the one before."""

    def generate(self, rng):
        digits = [rng.below(10) for _ in range(self.digits)]
        steps = [(after - before) % 10 for before, after in zip([0, *digits], digits, strict=False)]
        code = "c" + "".join(map(str, digits))
        question = f"Start at 0, and add {steps} modulo 10. Write c and each result."
        return Draft(question, steps, code, Text(code), measure=self.digits, facts=steps)

    def strategies(self):
        def network(steps):
            links = [one_of([at, at + 1], [(n, (n + step) % 10) for n in range(10)]) for at, step in enumerate(steps)]
            return Network([mask_of([0]), *[mask_of(range(10))] * len(steps)], links)

        return propagation(network, lambda _, values: "c" + "".join(map(str, values[1:])))


class GenerousCredit(Sound):
    def checker(self, total):
        return Faulty(total, "near")


class CreditAboveTheFloor(GenerousCredit):
    def sum_of(self, a, b):
        return replace(super().sum_of(a, b), credit_floor=max(a, b) / (a + b))


class NegativeFloor(Sound):
    def sum_of(self, a, b):
        return replace(super().sum_of(a, b), credit_floor=-0.5)


class HangsOnJunk(Sound):
    def checker(self, total):
        return Faulty(total, "hangs")


class StrategyGivesANumber(Sound):
    def strategies(self):
        return [Strategy("seven", "surface", lambda facts, rng: 7)]


class EasierHigherUp(Sound):
    def generate(self, rng):
        if self.digits == 5:
            return super().generate(rng)
        return replace(self.sum_of(rng.below(10**9), 0), measure=self.digits)


class Excused(IdleFact):
    exemptions = (Exemption("strategies", [2], "Most sums here have one addend."),)


class Unprobed(Sound):
    def strategies(self):
        return ()


class Reordered(Unprobed):
    def generate(self, rng):
        parts = rng.sample(range(1, 14), 3)
        question = "".join(f"A box holds {part} pens.\n" for part in parts) + "How many pens are there?"
        return Draft(question, parts, str(sum(parts)), Number(sum(parts)), measure=self.digits)


class OrderCounts(Unprobed):
    def generate(self, rng):
        parts = rng.sample(range(1, 14), 3)
        total = (parts[0] * 20 + parts[1]) * 20 + parts[2]
        question = "".join(f"The next digit is {part}.\n" for part in parts) + "What is that in base 20?"
        return Draft(question, parts, str(total), Number(total), measure=self.digits)


class Renamed(Unprobed):
    def generate(self, rng):
        names = rng.sample(NAMES, 4)
        facts = rng.shuffled(f"{names[at]} is older than {names[at + 1]}." for at in range(3))
        return Draft(" ".join(facts) + " Who is second?", names, names[1], Text(names[1]), measure=self.digits)


class Renumbered(Unprobed):
    def generate(self, rng):
        order = rng.sample(range(1, 8), 7)
        edges = sorted(sorted(pair) for pair in pairwise(order))
        question = "Which vertex is in the middle of this path?\n" + ", ".join(f"{a}-{b}" for a, b in edges)
        return Draft(question, edges, str(order[3]), Number(order[3]), measure=self.digits)


class Turned(Unprobed):
    def generate(self, rng):
        rows = [[rng.choice("#.") for _ in range(4)] for _ in range(3)]
        walls = sum(row.count("#") for row in rows)
        return Draft(f"Count the walls.\n\n{drawn(rows)}", rows, str(walls), Number(walls), measure=self.digits)


class TurnedInOneSplit(Turned):
    def invariant(self, identity):
        return least_turn(identity)

    def disguise(self, identity, rng):
        return random_turn(identity, rng)


class WeakInvariant(TurnedInOneSplit):
    def invariant(self, identity):
        return min(map(list, identity), key=str), len(identity)


class FewClasses(Sound):
    def invariant(self, identity):
        return sum(identity) % 40


class NeverReturns(Sound):
    def generate(self, rng):
        while self.digits == 6:
            with suppress(BaseException):
                time.sleep(1)
        return super().generate(rng)


class Dies(Sound):
    def generate(self, rng):
        os._exit(7)


class LooseGame(Sound):
    """A player who ignores the hints has enough turns to try every number."""

    def generate(self, rng):
        secret = rng.below(10)
        return Draft("Guess my digit.", rng.random(), str(secret), Number(secret), measure=self.digits)

    def strategies(self):
        def count_up(question, rng):
            for digit in range(10):
                yield str(digit)

        return [Strategy("ignore the hints", "omission", count_up)]


class LooseGameWorld(World[Number]):
    max_turns = 10

    def act(self, action):
        self.answer, self.done = action, read_integer(action) == int(self.rules.value)
        return "Higher."

    def oracle(self):
        return str(self.rules.value)


def register_broken_tasks(task=Sound):
    register(f"broken/{task.__name__}-v0", task, world=LooseGameWorld if task is LooseGame else None)
    for variant in task.__subclasses__():
        register_broken_tasks(variant)


if __name__ in os.environ.get("RLVR_PLUGINS", ""):
    register_broken_tasks()
