"""Each one reads the text back and works forwards, or through a tool that the generator does not use."""

import re
import sqlite3
from itertools import product
from string import ascii_lowercase, ascii_uppercase

from tests.generators.prompt_solvers import only
from tests.generators.solvers.shared import ANY_LEVEL, commas, grab, ints, items, solves


def without_pairs(text):
    text = text.replace(" ", "")
    while (shorter := re.sub(r"\(\)|\[\]|<>", "", text)) != text:
        text = shorter
    return text


@solves("Dyck", levels=ANY_LEVEL)
def dyck(prompt):
    return without_pairs(prompt.split("\n\n")[1])[::-1].translate(str.maketrans("([<", ")]>"))


@solves("DyckErrors", levels=(0, 1, 2, 3, 6))
def dyck_errors(prompt):
    text = prompt.split("\n\n")[1].replace(" ", "")
    return str(next(end for end in range(len(text) + 1) if without_pairs(text[:end]).strip("([<")))


@solves("DyckTrace", levels=ANY_LEVEL)
def dyck_trace(prompt):
    read = ""
    for number, line in enumerate(items(prompt), 1):
        read += line.split()[1]
        if without_pairs(read) != re.sub("empty| ", "", line.partition(":")[2]):
            return str(number)
    return "0"


def alphabet_key(prompt):
    alphabet = grab(r"begins: (.*?)\.", prompt).replace(" ", "") + ascii_lowercase
    return lambda word: list(map(alphabet.index, word))


@solves("WordSorting", levels=ANY_LEVEL)
def word_sorting(prompt):
    return commas(sorted(grab("these words: (.*)", prompt).split(", "), key=alphabet_key(prompt)))


@solves("WordSortingTrace", levels=ANY_LEVEL)
def word_sorting_trace(prompt):
    words = [grab(r"only the word (\w+)", prompt)]
    for number, line in enumerate(items(prompt), 1):
        words.insert(words.index(line.split()[-1][:-1]) + 1 if "directly" in line else 0, line.split()[1])
        if words != sorted(words, key=alphabet_key(prompt)):
            return str(number)
    return "0"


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


@solves("ObjectCounting", levels=ANY_LEVEL)
def object_counting(prompt):
    members = {
        "animals": "donkeys ducks frogs goats horses parrots rabbits turtles",
        "fruits": "apples bananas cherries lemons mangoes peaches pears plums",
        "instruments": "banjos cellos flutes guitars harps pianos trumpets violins",
        "tools": "chisels drills hammers rakes saws screwdrivers shovels wrenches",
        "vehicles": "bicycles buses cars motorbikes scooters tractors trucks vans",
        "clothing": "coats dresses jackets scarves shirts skirts socks sweaters",
    }
    kinds, owner = re.search(r"How many (.*) does (\w+)", prompt).groups()
    wanted, count = " ".join(things for kind, things in members.items() if kind in kinds).split(), 0
    for name, verb, number, thing, receiver in re.findall(
        r"(\w+) (buys|sells|gives) (\d+) (\w+)(?: to (\w+))?", prompt
    ):
        count += (
            int(number) * (thing in wanted) * ((name == owner) * (1 if verb == "buys" else -1) + (receiver == owner))
        )
    return str(count)


@solves("BuggyTable", levels=ANY_LEVEL)
def buggy_table(prompt):
    height, last = re.search(r"rows 1 to (\d+) from the top, and columns A to (\w)", prompt).groups()
    rows, columns = range(1, int(height) + 1), ascii_uppercase[: ascii_uppercase.index(last) + 1]
    *faults, flattening = items(prompt)
    order = [(c, r) for r in rows for c in columns] if "row by row" in flattening else list(product(columns, rows))
    filled = [(c, r) for c, r in order if not re.search(rf"\b{c}{r}\b", flattening)]
    saved = dict(zip(filled, ints(grab("The list: (.*)", prompt)), strict=True))

    def original(column, row):
        """Follows one cell through the faults."""
        added = 0
        for line in faults:
            numbers, named = ints(line), re.findall(r"\b[A-Z]\b", line)
            if "shifted" in line and row >= numbers[0]:
                column = columns[columns.index(column) - numbers[1]]
            elif "swapped" in line and row <= numbers[1] and column in named:
                column = named[column == named[0]]
            elif "upside" in line and column in named:
                row = rows[-row]
            elif "grew" in line and column in named:
                added += numbers[0]
        return saved.get((column, row), added) - added

    tested, floor, summed = re.search(r"whose column (\w) held a number over (\d+).* column (\w)\?", prompt).groups()
    return str(sum(original(summed, row) for row in rows if original(tested, row) > int(floor)))


@solves("TableQuery", levels=ANY_LEVEL)
def table_query(prompt):
    header, *rows = prompt.split("\n\n")[1].splitlines()
    statements = {
        r"Drop the rows whose (\w+) is (\w+)\.": r"DELETE FROM t WHERE \1 = '\2'",
        r"Keep the rows whose (\w+) is at least (\d+) or whose (\w+) is not (\w+)\.": (
            r"DELETE FROM t WHERE \1 < \2 AND \3 = '\4'"
        ),
        r"Where the (\w+) is (\w+), add the row's (\w+) to its (\w+)\.": r"UPDATE t SET \4 = \4 + \3 WHERE \1 = '\2'",
        r"Rank the rows by (\w+) .* first (\d+)\.": (
            r"DELETE FROM t WHERE id IN (SELECT id FROM t ORDER BY -\1, id LIMIT \2)"
        ),
        r"Drop .* lowest (\w+) of its (\w+),.*": (
            r"DELETE FROM t WHERE (\2, \1) IN (SELECT \2, MIN(\1) FROM t GROUP BY \2)"
        ),
        r"Where a row's (\w+) .* its (\w+), double its (\w+)\.": (
            r"UPDATE t SET \3 = 2 * \3 WHERE \1 > (SELECT AVG(\1) FROM t u WHERE u.\2 = t.\2)"
        ),
        r"what is the sum of (\w+)\?": r"SELECT SUM(\1) FROM t",
        r"what is the sum of (\w+) times (\w+)\?": r"SELECT SUM(\1 * \2) FROM t",
        r"add up (\w+) within each (\w+)\..*": r"SELECT SUM(\1) FROM t GROUP BY \2 ORDER BY 1 DESC",
    }
    database = sqlite3.connect(":memory:")
    database.execute(f"CREATE TABLE t ({header.replace(',', ' NUMERIC,')} NUMERIC)")
    database.executemany("INSERT INTO t VALUES (?, ?, ?, ?, ?, ?)", [row.split(",") for row in rows])
    for line in [*items(prompt), grab("that remain, (.*)", prompt)]:
        matches = (found.expand(sql) for pattern, sql in statements.items() if (found := re.fullmatch(pattern, line)))
        result = database.execute(only(matches)).fetchone()
    database.close()
    return str(result[0])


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
