"""What follows from the one rule that some cells form a connected group."""

from rlvr_generators.grids.lattice import Lattice
from rlvr_generators.grids.puzzle import BROKEN


def connection(grid: Lattice, inside: int, outside: int) -> tuple[int, int]:
    """Given cells known to be in the group and out of it, those that it must pass through, and those out of reach."""
    if not inside:
        return 0, 0
    sides, depths = grid.sides, [0] * (len(grid.cells) + 1)
    needed = reached = 0

    def visit(cell: int, depth: int) -> int:
        """The least depth that the cells from here on link back to, as in Tarjan's search for cut vertices."""
        nonlocal needed, reached
        depths[cell] = least = depth
        reached |= 1 << cell
        for near in sides[cell]:
            link = depths[near]
            if not link:
                if outside >> near & 1:
                    continue
                before = reached
                link = visit(near, depth + 1)
                if link >= depth and (reached ^ before) & inside:
                    needed |= 1 << cell
            if link < least:
                least = link
        return least

    visit(inside.bit_length() - 1, 1)
    return (BROKEN, BROKEN) if inside & ~reached else (needed, grid.mask & ~reached)


def pinched(grid: Lattice, walls: int) -> int:
    """Where one more wall would close a loop of walls that touch at their corners. The edge counts as one wall.

    If no two walls share a side, these are the cells that the rest must pass through. `connection` is slower.
    """
    one, two, three, four = grid.slanted(walls)
    linked = walls & (one | two | three | four | grid.edge)
    cells, chain, edge = 0, walls & grid.edge, grid.edge
    while linked:
        before = -1
        while chain != before:
            before = chain
            one, two, three, four = grid.slanted(chain)
            chain |= (one | two | three | four) & linked
        cells |= (one | two) & (three | four) | one & two | three & four | (one | two | three | four) & edge
        linked &= ~chain
        chain, edge = linked & -linked, 0
    return cells & grid.mask & ~walls
