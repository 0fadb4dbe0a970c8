import re
from itertools import product
from string import ascii_uppercase

from tests.generators.reading import grab, ints, items, only
from tests.generators.solving import ANY_LEVEL, solves


def codes(text):
    return [ascii_uppercase.index(letter) for letter in text]


def block_order(length, size):
    return sorted(range(length), key=lambda at: (at // size, -at))


@solves("CipherKnownKey", levels=ANY_LEVEL)
def cipher_known_key(prompt):
    result = codes(grab(r"result is (\w+)", prompt))
    # For each place of the text: where it came from, and what it holds for each letter that was there.
    text = [(at, list(range(26))) for at in range(len(result))]
    for line in items(prompt):
        numbers, places = ints(line), range(len(text))
        if "under" in line or "each letter" in line:
            factor = -1 if "minus" in line else numbers[0] if "Multiply" in line else 1
            key = numbers[-1:] or codes(line.split()[1])
            text = [(at, [(factor * x + key[n % len(key)]) % 26 for x in xs]) for n, (at, xs) in enumerate(text)]
            continue
        [size] = numbers or [len(text)]
        if "zigzag" in line:
            rails = [*range(size), *range(size - 2, 0, -1)] * len(text)
            order = [at for rail in range(size) for at in places if rails[at] == rail]
        elif "columns" in line:
            order = sorted(places, key=lambda at: at % size)
        else:
            order = [(at + size) % len(text) for at in places] if "Move" in line else block_order(len(text), size)
        text = [text[at] for at in order]
    return "".join(ascii_uppercase[xs.index(code)] for (_, xs), code in sorted(zip(text, result, strict=True)))


@solves("CipherKnownText", levels=ANY_LEVEL)
def cipher_known_text(prompt):
    plain, sample, secret = map(codes, re.findall(r"[A-Z]{4,}", prompt))
    [most_block], [most_period] = (
        re.findall(pattern, prompt) or [1] for pattern in (r"from 1 to (\d+)", r"of 1 to (\d+)")
    )
    factors, readings = set(range(1, 26, 2)) - {13} if "Multiply" in prompt else [1], set()
    for size, factor, period in product(range(1, int(most_block) + 1), factors, range(1, int(most_period) + 1)):
        mixed = [factor * plain[at] for at in block_order(len(plain), size)]
        if all((mixed[n] + sample[n % period] - mixed[n % period]) % 26 == sample[n] for n in range(len(plain))):
            tables = [[(factor * x + sample[n] - mixed[n]) % 26 for x in range(26)] for n in range(period)]
            letters = [ascii_uppercase[tables[n % period].index(code)] for n, code in enumerate(secret)]
            readings.add("".join(letters[at] for at in block_order(len(secret), size)))
    return only(readings)
