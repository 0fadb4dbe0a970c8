import re
from collections import Counter
from functools import cache

from tests.generators.reading import commas, grab, split
from tests.generators.solving import ANY_LEVEL, shortcut_for, solves


@solves("RuleChaining", levels=ANY_LEVEL)
def rule_chaining(prompt):
    facts, rules = split(grab(r"creature is (.*?)\.", prompt)), re.findall(r"that is (.*) is (\w+)\.", prompt)

    @cache
    def follows(word):
        return word in facts or any(all(map(follows, split(needs))) for needs, result in rules if result == word)

    return commas(filter(follows, split(grab(r"creature be: (.*)\?", prompt))))


@shortcut_for("RuleChaining")
def trust_frequent_conditions(prompt):
    rules = [(split(needs), result) for needs, result in re.findall(r"that is (.*) is (\w+)\.", prompt)]
    uses = Counter(word for needs, _ in rules for word in needs)
    likely = {result for needs, result in rules if all(uses[word] > 1 for word in needs)}
    return commas(word for word in split(grab(r"creature be: (.*)\?", prompt)) if word in likely)


@shortcut_for("RuleChaining")
def read_and_as_or(prompt):
    return rule_chaining(
        re.sub(r"that is (\w+) and (\w+) is (\w+)\.", r"that is \1 is \3. \nthat is \2 is \3.", prompt)
    )
