"""A first draft of a position, in which batteries ring Black's king and each fails to another kind of defender.

The front piece of each battery stands next to the king, where it screens the king from most double checks.
"""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import product, takewhile

from rlvr_generators.planning.chessboard import Board, attacks, rays, targets
from rlvr_generators.rng import Rng

DEFENDERS = "pnbr"
Line = list[int]
"""The squares from a battery's front piece to its rear one."""


def siege(rng: Rng, king: int, army: Counter[str], knights: int) -> Board | None:
    """It has no white king yet, and any number of mates. It is None after a dead end.

    One battery for each of the `DEFENDERS` has a rook or a bishop in front. One or two more have `knights`, which
    alone guard a corner beside the king, so that all their moves let it out.
    """
    straight, diagonal = rng.shuffled(rays("R", king)), rays("B", king)
    if straight[0][0] + straight[1][0] == 2 * king:  # Knights on opposite sides would need all four corners.
        straight[1], straight[2] = straight[2], straight[1]
    board = {king: "k"} | {ray[0]: "N" for ray in straight[:knights]}
    ways_out = {ray[0] for ray in diagonal if sum(attacks(board, each[0], ray[0]) for each in straight[:knights]) == 1}
    others = rng.shuffled(straight[knights:] + [ray for ray in diagonal if ray[0] not in ways_out])
    board |= {ray[0]: "p" for ray in others[len(DEFENDERS) :]}
    rays_used = straight[:knights] + others[: len(DEFENDERS)]
    board |= {ray[0]: "B" if ray in straight else "R" for ray in rays_used[knights:]}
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
    """Adds one for each battery without a knight. Half of them capture, and half block."""
    moves = {line[0]: set(targets(board, line[0])) for line in lines}
    in_the_way = set[int]().union(*moves.values())
    undefended, kinds = [line for line in lines if board[line[0]] != "N"], [True, False] * (len(DEFENDERS) // 2)
    for piece in DEFENDERS:
        for line, is_capture in rng.shuffled(product(undefended, sorted(set(kinds)))):
            ways = [
                way
                for way in _ways(board, piece, line, is_capture, lines)
                # A move that ends on the way cuts the defender off, and so may be the mate.
                if way[-1] not in kept_clear and way[-1] not in moves[line[0]] and len(moves[line[0]] & {*way}) <= 1
            ]
            if ways:
                break
        else:
            return False
        way = min(rng.shuffled(ways), key=lambda way: way[-1] in in_the_way)
        board[way[-1]] = piece
        kept_clear.update(way)
        undefended.remove(line)
        kinds.remove(is_capture)
    return True


def _ways(board: Board, piece: str, line: Line, is_capture: bool, lines: list[Line]) -> Iterator[list[int]]:
    """The squares from the line up to each post where the piece parries that battery, and no other."""
    aims = line[-1:] if is_capture else line[:-1]
    if piece == "p":
        ways = rays("P", line[-1]) if is_capture else [[aim + 8] for aim in aims]
        ways, elsewhere = [way for way in ways if way[0] < 56], [each[-1] for each in lines if each != line]
    else:
        ways = [ray for aim in aims for ray in rays(piece.upper(), aim)]
        elsewhere = [square for each in lines for square in each if square not in aims]
    for ray in ways:
        for length, post in enumerate(takewhile(lambda square: square not in board, ray), 1):
            if not any(map(partial(attacks, board | {post: piece}, post), elsewhere)):
                yield ray[:length]
