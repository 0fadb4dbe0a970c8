"""A first draft of a position, in which batteries ring Black's king and each fails to another kind of defender.

The front piece of each battery stands next to the king, where it screens the king from most double checks.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import product

from rlvr_generators.planning.chessboard import Board, attacks, rays, targets
from rlvr_generators.planning.defences import attacked
from rlvr_generators.planning.pushing import bits
from rlvr_generators.rng import Rng

DEFENDERS = "pnbr"
Line = list[int]
"""The squares from a battery's front piece to its rear one."""


def siege(rng: Rng, king: int, army: Counter[str]) -> Board | None:
    """It has no white king yet, and any number of mates. It is None after a dead end.

    One battery for each of the `DEFENDERS` has a rook or a bishop in front. One more has a knight, which alone
    guards two corners beside the king, so that all its moves let it out. A second knight would crowd out every mate
    but a rook's step in front of a black bishop.
    """
    straight, diagonal = rng.shuffled(rays("R", king)), rays("B", king)
    board = {king: "k", straight[0][0]: "N"}
    ways_out = {ray[0] for ray in diagonal if attacks(board, straight[0][0], ray[0])}
    others = rng.shuffled(straight[1:] + [ray for ray in diagonal if ray[0] not in ways_out])
    board |= {ray[0]: "p" for ray in others[len(DEFENDERS) :]}
    rays_used = straight[:1] + others[: len(DEFENDERS)]
    board |= {ray[0]: "B" if ray in straight else "R" for ray in rays_used[1:]}
    spare, lines = army - Counter(board.values()), []
    for ray in rng.shuffled(rays_used):
        # From two squares away on a file or rank, a queen would guard two corners.
        rears = [piece for piece in ("B" if ray in diagonal else "RQ"[: len(ray) - 1]) for _ in range(spare[piece])]
        if not rears:
            return None
        rear = rng.choice(rears)
        lines.append(ray[: 3 if rear == "Q" else rng.between(2, 3)])
        board[lines[-1][-1]] = rear
        spare[rear] -= 1
    return board if _post_defenders(rng, board, lines, ways_out.union(*lines)) else None


def _post_defenders(rng: Rng, board: Board, lines: list[Line], kept_clear: set[int]) -> bool:
    """Adds one for each battery without a knight, which parries no other. Half of them capture, and half block."""
    moves = {line[0]: set(targets(board, line[0])) for line in lines}
    in_the_way = set[int]().union(*moves.values())
    undefended, kinds = [line for line in lines if board[line[0]] != "N"], [True, False] * (len(DEFENDERS) // 2)
    rears, on_lines = bits(line[-1] for line in lines), bits(square for line in lines for square in line)
    for piece in DEFENDERS:
        for line, is_capture in rng.shuffled(product(undefended, sorted(set(kinds)))):
            aims = line[-1:] if is_capture else line[:-1]
            occupied, elsewhere = bits(board), rears ^ 1 << line[-1] if piece == "p" else on_lines ^ bits(aims)
            ways = [
                way
                for way in _ways(board, piece, aims, is_capture)
                if way[-1] not in kept_clear
                and way[-1] not in moves[line[0]]
                # A move that ends on the way cuts the defender off, and so may be the mate.
                and len(moves[line[0]].intersection(way)) <= 1
                and not attacked(piece, way[-1], occupied) & elsewhere
            ]
            if ways:
                break
        else:
            return False
        # A defender right beside the square that cuts it off would mark that square.
        way = min(rng.shuffled(ways), key=lambda way: (way[-1] in in_the_way) + (way[-2:][0] in moves[line[0]]))
        board[way[-1]] = piece
        kept_clear.update(way)
        undefended.remove(line)
        kinds.remove(is_capture)
    return True


def _ways(board: Board, piece: str, aims: list[int], is_capture: bool) -> Iterator[list[int]]:
    """The squares from one of the aims up to each post from which the piece can move there."""
    if piece == "p":
        ways = rays("P", aims[0]) if is_capture else [[aim + 8] for aim in aims]
        ways = [way for way in ways if way[0] < 56]
    else:
        ways = [ray for aim in aims for ray in rays(piece.upper(), aim)]
    for ray in ways:
        for length, post in enumerate(ray, 1):
            if post in board:
                break
            yield ray[:length]
