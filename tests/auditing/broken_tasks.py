"""A sound task, and one variant for each way in which an audit can fail. It also loads as a plugin."""

import os
import random
import time
from dataclasses import dataclass, replace

from rlvr_envs import Draft, Task, knob, register
from rlvr_verifiers import Number, Verifier, Wrong, read_integer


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


@dataclass(frozen=True)
class Faulty(Verifier):
    kind = "broken.faulty"

    total: int
    fault: str

    def check(self, answer):
        if self.fault == "crashes":
            return int(answer) == self.total
        if self.fault == "nan" and answer == "nan":
            return True
        if self.fault == "consolation" and answer != str(self.total):
            raise Wrong("Nice try.", 0.1)
        number = read_integer(answer)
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


def register_broken_tasks():
    for task in (Sound, *Sound.__subclasses__(), NoisyIdentity):
        register(f"broken/{task.__name__}-v0", task)


if __name__ in os.environ.get("RLVR_PLUGINS", ""):
    register_broken_tasks()
