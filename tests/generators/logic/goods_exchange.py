import re

from tests.generators.reading import commas, items
from tests.generators.solving import ANY_LEVEL, solves


@solves("GoodsExchange", levels=ANY_LEVEL)
def goods_exchange(prompt):
    owners = {thing: name for name, thing in re.findall(r"(\w+) has the (\w+)", prompt)}
    for line in items(prompt):
        holders = [owners[thing] for thing in re.findall(r"the (\w+)", line) if thing in owners]
        swaps = re.findall(r"(\w+) swaps with ([A-Z]\w+)", line)
        if line.startswith("If"):
            pair = swaps[holders[0] != swaps[0][0]]
        else:
            pair = swaps[0] if swaps else [line.split()[0], *holders][-2:] if holders else []
        passes = dict(zip(pair, pair[::-1], strict=True)) | dict(
            re.findall(r"([A-Z]\w+) (?:passes )?to ([A-Z]\w+)", line)
        )
        owners = {thing: passes.get(name, name) for thing, name in owners.items()}
    return commas(f"{name} has the {thing}" for thing, name in owners.items())
