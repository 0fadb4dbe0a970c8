"""The functions that generated packages are made of, in five layers. Each may call one from the layer below.

In the texts, $below is that function; $a and $b are a record's numbers, $kind its category, $one and $many its name,
and $x one category. $lo, $hi, $k, $p and $q are constants.
"""

from typing import NamedTuple


class Template(NamedTuple):
    name: str
    doc: str
    body: str


class Layer(NamedTuple):
    modules: tuple[str, str]
    parameter: str
    templates: tuple[Template, ...]


RULES = Layer(
    ("rules", "rates"),
    "amount",
    (
        Template(
            "tiered_$value",
            "Count $p for each unit up to $lo, and $q for each unit beyond.",
            "base = min(amount, $lo)\nextra = max(0, amount - $lo)\nreturn base * $p + extra * $q",
        ),
        Template(
            "rounded_$value",
            "Round up to a multiple of $k, and add $q.",
            "steps = (amount + $k - 1) // $k\nreturn steps * $k + $q",
        ),
        Template(
            "capped_$value",
            "Multiply by $p, but give no less than $lo and no more than $hi.",
            "scaled = amount * $p\nif scaled < $lo:\n    return $lo\nreturn min(scaled, $hi)",
        ),
        Template(
            "banded_$value",
            "Add $q to an amount below $lo, $p to one from $lo to $hi inclusive, and nothing to a larger one.",
            "if amount < $lo:\n    return amount + $q\nif amount <= $hi:\n    return amount + $p\nreturn amount",
        ),
        Template(
            "reduced_$value",
            "From $lo up, take off one for each whole $k in the amount. Leave a smaller amount as it is.",
            "if amount >= $lo:\n    return amount - amount // $k\nreturn amount",
        ),
        Template(
            "batched_$value",
            "Count $lo for each full batch of $k, and $p for each unit left over.",
            "batches = amount // $k\nrest = amount % $k\nreturn batches * $lo + rest * $p",
        ),
    ),
)

MEASURES = Layer(
    ("scoring", "metrics"),
    "$one",
    (
        Template(
            "combined_$value",
            "Apply $below to the $a, and add $p times the $b.",
            'base = $below($one["$a"])\nreturn base + $one["$b"] * $p',
        ),
        Template(
            "adjusted_$value",
            'Apply $below to the $a, or to the $b if the $kind is "$x". Then add $q.',
            'amount = $one["$a"]\nif $one["$kind"] == "$x":\n    amount = $one["$b"]\nreturn $below(amount) + $q',
        ),
        Template(
            "excess_$value",
            "Apply $below to how far the $a exceeds the $b, counting a shortfall as 0.",
            'excess = $one["$a"] - $one["$b"]\nreturn $below(max(excess, 0))',
        ),
        Template(
            "peak_$value",
            'Apply $below to the larger of the $a and the $b. Double the result unless the $kind is "$x".',
            'value = $below(max($one["$a"], $one["$b"]))\n'
            'if $one["$kind"] != "$x":\n    value = value * 2\nreturn value',
        ),
        Template(
            "mean_$value",
            "Apply $below to the $a and to the $b, and give the mean of the two, rounded down.",
            'first = $below($one["$a"])\nsecond = $below($one["$b"])\nreturn (first + second) // 2',
        ),
        Template(
            "gross_$value",
            'Apply $below to the $a. Add $lo if the $kind is "$x" or the $b is over $hi.',
            'value = $below($one["$a"])\nif $one["$kind"] == "$x" or $one["$b"] > $hi:\n    value = value + $lo\n'
            "return value",
        ),
    ),
)

SELECTIONS = Layer(
    ("selection", "queries"),
    "$many",
    (
        Template(
            "top_$value",
            "Pair each $one with its $below. Keep the $k pairs with the highest value, highest first; "
            "equals keep their order.",
            "pairs = [($one, $below($one)) for $one in $many]\n"
            "pairs.sort(key=lambda pair: -pair[1])\nreturn pairs[:$k]",
        ),
        Template(
            "eligible_$value",
            'Pair each $one with its $below, in order, leaving out those whose $kind is "$x" or whose $b is below $lo.',
            'pairs = []\nfor $one in $many:\n    if $one["$kind"] != "$x" and $one["$b"] >= $lo:\n'
            "        pairs.append(($one, $below($one)))\nreturn pairs",
        ),
        Template(
            "running_$value",
            "Pair each $one with the sum of $below over it and all before it, starting from $q.",
            "pairs, total = [], $q\nfor $one in $many:\n    total = total + $below($one)\n"
            "    pairs.append(($one, total))\nreturn pairs",
        ),
        Template(
            "first_$value",
            "Pair the first two of each $kind with their $below, in order.",
            'pairs, seen = [], {}\nfor $one in $many:\n    count = seen.get($one["$kind"], 0)\n    if count < 2:\n'
            '        pairs.append(($one, $below($one)))\n    seen[$one["$kind"]] = count + 1\nreturn pairs',
        ),
        Template(
            "changing_$value",
            "Pair each $one but the first with its $below minus that of the $one before it.",
            "pairs = []\nfor index in range(1, len($many)):\n"
            "    change = $below($many[index]) - $below($many[index - 1])\n"
            "    pairs.append(($many[index], change))\nreturn pairs",
        ),
        Template(
            "relative_$value",
            "Pair each $one with how far its $below lies above the lowest of them all.",
            "values = [$below($one) for $one in $many]\nlowest = min(values, default=0)\n"
            "return [($one, value - lowest) for $one, value in zip($many, values)]",
        ),
    ),
)

SUMMARIES = Layer(
    ("summaries", "totals"),
    "$many",
    (
        Template(
            "total_$value",
            "Map each $kind in the pairs of $below to the sum of its values.",
            'totals = {}\nfor $one, value in $below($many):\n    key = $one["$kind"]\n'
            "    totals[key] = totals.get(key, 0) + value\nreturn totals",
        ),
        Template(
            "highest_$value",
            "Map each $kind in the pairs of $below to the highest of its values.",
            'highest = {}\nfor $one, value in $below($many):\n    key = $one["$kind"]\n'
            "    highest[key] = max(highest.get(key, value), value)\nreturn highest",
        ),
        Template(
            "range_of_$value",
            'Give the "low", the "high" and the "mean", rounded down, of the values of $below; or {} if it has none.',
            "values = [value for _, value in $below($many)]\nif len(values) == 0:\n    return {}\n"
            'mean = sum(values) // len(values)\nreturn {"low": min(values), "high": max(values), "mean": mean}',
        ),
        Template(
            "split_$value",
            'Sum the values of $below under "large" where the $a is at least $lo, and under "small" elsewhere.',
            'sums = {"large": 0, "small": 0}\nfor $one, value in $below($many):\n'
            '    key = "large" if $one["$a"] >= $lo else "small"\n    sums[key] = sums[key] + value\nreturn sums',
        ),
        Template(
            "weighted_$value",
            'Give the "count" of the pairs of $below, and as "total" the sum of each value times its position, from 1.',
            "count, total = 0, 0\nfor _, value in $below($many):\n    count = count + 1\n"
            '    total = total + value * count\nreturn {"count": count, "total": total}',
        ),
        Template(
            "latest_$value",
            "Map each $kind in the pairs of $below to its last value, less that $one's $b.",
            "latest = {}\nfor $one, value in $below($many):\n"
            '    latest[$one["$kind"]] = value - $one["$b"]\nreturn latest',
        ),
    ),
)

REPORTS = Layer(
    ("reports", "export"),
    "$many",
    (
        Template(
            "${value}_lines",
            'List each entry of $below as "key: value", by key.',
            'summary = $below($many)\nreturn [f"{key}: {summary[key]}" for key in sorted(summary)]',
        ),
        Template(
            "${value}_ranking",
            'List each entry of $below as "1. key (value)", numbered from the highest value down, and equals by key.',
            "entries = sorted($below($many).items(), key=lambda entry: (-entry[1], entry[0]))\n"
            'return [f"{place}. {key} ({value})" for place, (key, value) in enumerate(entries, 1)]',
        ),
        Template(
            "${value}_csv",
            'List each entry of $below as "key,value", by key, and then "all," with the sum of the values.',
            'rows, total = [], 0\nfor key, value in sorted($below($many).items()):\n    rows.append(f"{key},{value}")\n'
            '    total = total + value\nreturn [*rows, f"all,{total}"]',
        ),
        Template(
            "${value}_alerts",
            'List each entry of $below as "key=value", by key, with "!" after a value of $hi or more.',
            'lines = []\nfor key, value in sorted($below($many).items()):\n    mark = "!" if value >= $hi else ""\n'
            '    lines.append(f"{key}={value}{mark}")\nreturn lines',
        ),
        Template(
            "${value}_batches",
            'List each entry of $below as "key q r", by key, where q and r are the value // $k and the value % $k.',
            "lines = []\nfor key, value in sorted($below($many).items()):\n    full, rest = value // $k, value % $k\n"
            '    lines.append(f"{key} {full} {rest}")\nreturn lines',
        ),
        Template(
            "${value}_gaps",
            'List each entry of $below as "key gap", by key, where the gap is the value minus $hi.',
            "lines = []\nfor key, value in sorted($below($many).items()):\n    gap = value - $hi\n"
            '    lines.append(f"{key} {gap}")\nreturn lines',
        ),
    ),
)

LAYERS = (RULES, MEASURES, SELECTIONS, SUMMARIES, REPORTS)

DOMAINS = (
    "shipping parcel parcels weight distance zone local,regional,overseas postage,duty,cover,handling,surcharge,rebate",
    "payroll shift shifts hours overtime team kitchen,floor,delivery wage,bonus,pension,levy,allowance,leave",
    "metering reading readings usage peak tariff day,night,weekend charge,credit,loss,demand,subsidy,offset",
    "grading essay essays marks length course history,biology,drama grade,merit,penalty,effort,credit,honours",
    "lending loan loans days renewals shelf fiction,science,travel fine,deposit,points,wear,priority,waiver",
    "orchard harvest harvests crates bruised variety apple,pear,quince income,waste,storage,labour,premium,cider",
)
"""The package, a record's name and plural, its two numbers, its category and those there are, and what is computed."""
