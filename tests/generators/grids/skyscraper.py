import re

from tests.generators.grids.shared import both, numbers
from tests.generators.grids.tables import line_table, table_fillings
from tests.generators.reading import grid_in, lines_of, only, shown
from tests.generators.solving import solves


@solves("Skyscraper", "SumSkyscraper", levels=(0, 1, 2))
def skyscraper(prompt):
    cells, score = grid_in(prompt), sum if "sum of the heights" in prompt else len
    options = numbers(cells, range(1, max(cells)[0] + 1))
    views = [line[::way] for lines in lines_of(cells) for way in (1, -1) for line in lines]

    def sees(clue):
        return lambda v: score([x for n, x in enumerate(v) if all(x > y for y in v[:n])]) == int(clue)

    clues = re.findall(r"\d+|\?", prompt.split("\n\n")[2])
    tables = [line_table(view, options, sees(clue)) for view, clue in zip(views, clues, strict=True) if clue != "?"]
    return shown(only(table_fillings(options, tables + [line_table(line, options) for line in both(cells)])))
