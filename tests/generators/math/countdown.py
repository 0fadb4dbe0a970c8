from fractions import Fraction
from itertools import permutations

from rlvr_verifiers.rules.math.countdown import CountdownChecker
from tests.generators.reading import integers
from tests.generators.solving import Replies, solves


@solves("Countdown")
@solves("Game24", levels=(0, 1, 2))
def countdown(prompt):
    target, *numbers = integers(prompt.splitlines()[0])

    def search(parts):
        if len(parts) == 1:
            return parts[0][1] if parts[0][0] == target else None
        for i, j in permutations(range(len(parts)), 2):
            (a, left), (b, right) = parts[i], parts[j]
            rest = [part for k, part in enumerate(parts) if k not in (i, j)]
            for sign, value in [("-", a - b), *([("/", a / b)] if b else []), ("+", a + b), ("*", a * b)]:
                if found := search([*rest, (value, f"({left} {sign} {right})")]):
                    return found
        return None

    return search([(Fraction(number), str(number)) for number in numbers])


REPLIES = [
    Replies(
        CountdownChecker([3, 8, 5], 29),
        accepted=[
            "3*8+5",
            "5 + 8 × 3",
            r"(3 \times 8) + 5 = 29",
            "29 = 3x8+5",
            r"\left(8\cdot3\right)+5",
            "3(8)+5",
            r"3 \ast 8 + 5",
            r"\{3 \* 8\} + 5",
            "3*8+5 = 24+5 = 29",
        ],
        rejected={
            "30-1": "exactly once",
            "29": "exactly once",
            "3*8+5+3-3": "exactly once",
            "3+8+5": "equals 16",
            "3+8+5 = 29": "equals 16",
            "3+8+5 = 3*8+5": "equals 16",
            "(3*8+5": "incomplete",
        },
    ),
    Replies(CountdownChecker([3, 3, 8, 8], 24), accepted=["8/(3-8/3)", r"\frac{8}{3-\frac{8}{3}}", "8 ÷ [3 − 8 ÷ 3]"]),
    Replies(CountdownChecker([3, 8, 5], 24), rejected={"3*8": "exactly once"}),
    Replies(CountdownChecker([3, 8, 5], 43), rejected={"38+5": "exactly once"}),
    Replies(CountdownChecker([2, 3], 8), rejected={"2**3": "out of place", "2^3": "out of place"}),
    Replies(CountdownChecker([7, 2], 3), rejected={"7//2": "out of place"}),
    Replies(CountdownChecker([3, 3, 5], 5), rejected={"5/(3-3)": "divides by zero"}),
]
