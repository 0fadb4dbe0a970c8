import chess
import pytest

from rlvr_envs import generate
from rlvr_generators.planning.defences import BLOCK, CAPTURE, FLIGHT, survey
from tests.generators.planning.mate_in_one import chess_board


def defences_by_check(board):
    found = {}
    for move in filter(board.gives_check, list(board.legal_moves)):
        board.push(move)
        kinds = {
            FLIGHT if reply.from_square == board.king(chess.BLACK) else CAPTURE if board.is_capture(reply) else BLOCK
            for reply in board.legal_moves
        }
        found[move.from_square, move.to_square] = sum(kinds)
        board.pop()
    return found


@pytest.mark.parametrize(("level", "near_misses"), [(1, 0), (2, 3), (5, 5)])
def test_each_kind_of_defence_alone_refutes_several_checks_as_a_chess_library_sees_it(level, near_misses):
    for problem in generate("MateInOne", 4, difficulty=level):
        board = chess_board(problem.prompt)
        expected = defences_by_check(board)
        pieces = {square: piece.symbol() for square, piece in board.piece_map().items()}
        checks, _ = survey(pieces, board.king(chess.BLACK), boxed_in=False)
        assert {(check.source, check.target): check.defences for check in checks} == expected
        assert all(list(expected.values()).count(kind) >= near_misses for kind in (FLIGHT, CAPTURE, BLOCK))
