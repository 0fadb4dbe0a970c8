"""The messages between the scorer, a worker and a job."""

import errno
import os
import socket
import struct

ORDER = struct.Struct("=cddqqqq")
"""To a worker: what to do; CPU and wall seconds; bytes of memory; processes; bytes of files and of output."""
START, RENEW, PAUSE, STOP = b"s", b"r", b"p", b"x"

REPORT = struct.Struct("=qB")
"""From a worker: a waiting job's id, or an ended job's exit code and its place in `ENDINGS`."""
ENDINGS = ("exit", "stopped", "time", "memory", "processes", "files", "output")

OUTSIDE_SIGNALS = (1, 2, 3, 9, 15)
"""HUP, INT, QUIT, KILL and TERM: what people, schedulers and the out-of-memory killer send. No crash gives one."""

PATIENCE = 20
"""Time in which a job is ready to run counts so many times less towards its wall time."""

CHANNEL = 3
"""The descriptor on which a job talks to the scorer."""
MAX_MESSAGE = 64 << 20
_LENGTH = struct.Struct("=Q")


def send(descriptor: int, message: bytes) -> None:
    rest = memoryview(_LENGTH.pack(len(message)) + message)
    while rest:
        rest = rest[os.write(descriptor, rest) :]


def send_descriptors(channel: socket.socket, message: bytes, descriptors: list[int]) -> None:
    """Linux counts all that a user has sent, and nobody has yet received, towards the sender's limit on open files."""
    try:
        socket.send_fds(channel, [message], descriptors)
    except OSError as error:
        if error.errno == errno.ETOOMANYREFS:
            raise OSError("too many open files for this user; raise `ulimit -Hn`, or use fewer workers") from None
        raise


def receive(descriptor: int, limit: int = MAX_MESSAGE) -> bytes:
    """Raises `EOFError` if the other side has gone, or does not keep to the protocol."""
    [length] = _LENGTH.unpack(read_exactly(descriptor, _LENGTH.size))
    if length > limit:
        raise EOFError
    return read_exactly(descriptor, length)


def read_exactly(descriptor: int, length: int) -> bytes:
    pieces = []
    while length:
        try:
            piece = os.read(descriptor, min(length, 1 << 16))
        except ConnectionResetError:
            piece = b""
        if not piece:
            raise EOFError
        pieces.append(piece)
        length -= len(piece)
    return b"".join(pieces)
