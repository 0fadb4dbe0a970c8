import re

from tests.generators.reading import grab, ints, items
from tests.generators.solving import solves


@solves("ObjectProperties", levels=(0, 1, 2, 3, 6))
def object_properties(prompt):
    sorts = [
        set(words.split())
        for words in ("small medium large", "red green blue white", "glass metal wooden", "cubes balls rings cones")
    ]

    def objects(text):
        return [
            set(words.split())
            for count, words in re.findall(r"(\d+) (\w+ \w+ \w+ \w+)", text)
            for _ in range(int(count))
        ]

    def described(words):
        return set(words) & set().union(*sorts)

    box = objects(prompt.splitlines()[0])
    for line in items(prompt):
        words = re.findall(r"\w+", line)
        if line.startswith("Take"):
            box = [thing for thing in box if not thing >= described(words)]
        elif ints(line):
            box += objects(line)
        else:
            wanted, sort = described(words[:-1]), next(sort for sort in sorts if words[-1] in sort)
            changed = [thing - sort | {words[-1]} for thing in box if thing >= wanted]
            box = changed + [thing for thing in box if "copy" in line or not thing >= wanted]
    return str(sum(thing >= described(grab("How many (.*) are", prompt).split()) for thing in box))
