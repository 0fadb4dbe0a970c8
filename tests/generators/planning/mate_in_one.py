from rlvr_verifiers.rules.planning.mate_in_one import MateInOneChecker
from tests.generators.reading import grab
from tests.generators.solving import ANY_LEVEL, Replies, solves


def chess_board(prompt):
    import chess

    board = chess.Board(None)
    for side, color in (("White", chess.WHITE), ("Black", chess.BLACK)):
        for entry in grab(f"^{side}: (.*)", prompt).split(", "):
            board.set_piece_at(
                chess.parse_square(entry[1:]), chess.Piece(chess.PIECE_SYMBOLS.index(entry[0].lower()), color)
            )
    assert board.is_valid(), (board.status(), prompt)
    assert str(board) == "\n".join(line[2:] for line in prompt.split("\n\n")[1].splitlines()[:8])
    return board


@solves("MateInOne", levels=ANY_LEVEL)
def mate_in_one(prompt):
    board = chess_board(prompt)
    return next(move for move in map(board.san, board.legal_moves) if move.endswith("#"))


REPLIES = [
    Replies(
        MateInOneChecker(["d1h5", "qh5", "qd1h5"]),
        accepted=["d1h5", "d1 to h5", r"d1 \to h5", "1. Qxh5#", r"Qd1-h5\#"],
        rejected={"Qh4": "not the right answer", "Qh5 Qh4": "not the right answer"},
    )
]
