from tests.generators.grids.shared import both, numbers
from tests.generators.reading import grid_in, ints, lines_of, only, shown
from tests.generators.searching import different, fillings, when_full
from tests.generators.solving import solves


@solves("Skyscraper", "SumSkyscraper")
def skyscraper(prompt):
    cells, score = grid_in(prompt), sum if "sum of the heights" in prompt else len
    views = [line[::way] for lines in lines_of(cells) for way in (1, -1) for line in lines]

    def sees(clue):
        return when_full(lambda v: score([x for n, x in enumerate(v) if all(x > y for y in v[:n])]) == clue)

    rules = [(line, different) for line in both(cells)]
    rules += zip(views, map(sees, ints(prompt.split("\n\n")[2])), strict=True)
    return shown(only(fillings(numbers(cells, range(1, max(cells)[0] + 1)), rules)))
