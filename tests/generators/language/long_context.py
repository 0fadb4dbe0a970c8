import re

from rlvr_verifiers.rules.language.long_context import LongContextChecker
from tests.generators.reading import grab, only
from tests.generators.solving import ANY_LEVEL, Replies, solves


@solves("LongContext", levels=ANY_LEVEL)
def long_context(prompt):
    *relations, name = re.sub(r"\b(the|of) ", "", grab(r"Who is (.*?)\?", prompt)).split()
    for relation in reversed(relations):
        forms = (
            rf"The {relation} of {name} is (\w+)",
            rf"(\w+) is the {relation} of {name}\.",
            rf"{name}'s {relation} is (\w+)",
        )
        name = only(found for form in forms for found in re.findall(form, prompt))
    return name


REPLIES = [
    Replies(
        LongContextChecker("Ada", [2, 5]),
        accepted=["Ada; 2, 5", "ada", "Ada (passages [2] and [9])"],
        rejected={"Bo; 2, 5": "right name", "Bo or Ada": "one name"},
        credit={"Bo; 2, 5": 1 / 2, "Bo; 2, 3": 1 / 4},
    )
]
