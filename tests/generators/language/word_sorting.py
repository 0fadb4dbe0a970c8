from string import ascii_lowercase

from tests.generators.reading import commas, grab, items
from tests.generators.solving import ANY_LEVEL, solves


def alphabet_key(prompt):
    alphabet = grab(r"begins: (.*?)\.", prompt).replace(" ", "") + ascii_lowercase
    return lambda word: list(map(alphabet.index, word))


@solves("WordSorting", levels=ANY_LEVEL)
def word_sorting(prompt):
    return commas(sorted(grab("these words: (.*)", prompt).split(", "), key=alphabet_key(prompt)))


@solves("WordSortingTrace", levels=ANY_LEVEL)
def word_sorting_trace(prompt):
    words, wrong = [grab(r"only the word (\w+)", prompt)], []
    for number, line in enumerate(items(prompt), 1):
        words.insert(words.index(line.split()[-1][:-1]) + 1 if "directly" in line else 0, line.split()[1])
        if words != (ordered := sorted(words, key=alphabet_key(prompt))):
            wrong.append(number)
        words = ordered
    return str(sum(wrong if "the sum of" in prompt else wrong[:1]))
