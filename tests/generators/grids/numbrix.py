from tests.generators.reading import grid_in, only, shown
from tests.generators.searching import near
from tests.generators.solving import solves


@solves("Numbrix", levels=(0, 1, 2, 3, 4))
def numbrix(prompt):
    cells = grid_in(prompt)

    def paths(path):
        wanted = str(len(path) + 1)
        if len(path) == len(cells):
            yield path
        for cell in near(path[-1], cells) if path else cells:
            if cell not in path and cells[cell] == (wanted if wanted in cells.values() else "_"):
                yield from paths([*path, cell])

    return shown({cell: number for number, cell in enumerate(only(paths([])), 1)})
