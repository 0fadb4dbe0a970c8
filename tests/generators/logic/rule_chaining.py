import re
from functools import cache

from tests.generators.reading import commas, grab, split
from tests.generators.solving import ANY_LEVEL, solves


@solves("RuleChaining", levels=ANY_LEVEL)
def rule_chaining(prompt):
    facts, rules = split(grab(r"creature is (.*?)\.", prompt)), re.findall(r"that is (.*) is (\w+)\.", prompt)

    @cache
    def follows(word):
        return word in facts or any(all(map(follows, split(needs))) for needs, result in rules if result == word)

    return commas(filter(follows, split(grab(r"creature be: (.*)\?", prompt))))
