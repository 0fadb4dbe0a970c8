"""A problem's image is stored as a PNG in a data URL, which JSON, chat servers and browsers all take."""

import base64
import struct
import zlib

import numpy as np
from numpy.typing import NDArray

from rlvr_envs.util.files import DataError

Pixels = NDArray[np.uint8]
"""Height, width, and red, green and blue."""
Size = tuple[int, int]
"""Height and width."""

MAX_SIDE = 4096
_PREFIX, _SIGNATURE = "data:image/png;base64,", b"\x89PNG\r\n\x1a\n"
_RGB = bytes([8, 2, 0, 0, 0])
"""The end of the header: 8 bits each of red, green and blue, and no interlacing."""
_UP = 2
"""The filter that stores each row as its difference from the row above."""


def url_of(pixels: Pixels) -> str:
    height, width, _ = pixels.shape
    rows = np.full((height, 1 + 3 * width), _UP, dtype=np.uint8)
    rows[:, 1:] = flat = pixels.reshape(height, -1)
    rows[1:, 1:] -= flat[:-1]
    packer = zlib.compressobj(strategy=zlib.Z_RLE)
    chunks = [
        b"IHDR" + struct.pack(">II", width, height) + _RGB,
        b"IDAT" + packer.compress(rows.tobytes()) + packer.flush(),
        b"IEND",
    ]
    png = b"".join(struct.pack(">I", len(each) - 4) + each + struct.pack(">I", zlib.crc32(each)) for each in chunks)
    return _PREFIX + base64.b64encode(_SIGNATURE + png).decode()


def png_in(url: str) -> bytes:
    try:
        png = base64.b64decode(url.removeprefix(_PREFIX), validate=True)
    except ValueError:
        png = b""
    if not (url.startswith(_PREFIX) and png.startswith(_SIGNATURE)):
        raise DataError(f"the image is damaged, or is not a PNG in a URL that starts with {_PREFIX}")
    return png


def size_of(url: str) -> Size:
    """Also checks that the image is whole."""
    return _read(url)[0]


def pixels_of(url: str) -> Pixels:
    """Reads what `url_of` writes, so that no image library is needed to play."""
    (height, width), packed = _read(url)
    try:
        data = zlib.decompressobj().decompress(packed, height * (1 + 3 * width))
        rows = np.frombuffer(data, dtype=np.uint8).reshape(height, 1 + 3 * width)
    except (zlib.error, ValueError):
        raise DataError("the image is damaged") from None
    if (rows[:, 0] != _UP).any():
        raise DataError("the image was saved again by another program; use the row as it was generated")
    return rows[:, 1:].cumsum(0, dtype=np.uint8).reshape(height, width, 3)


def _read(url: str) -> tuple[Size, bytes]:
    png, position = png_in(url), len(_SIGNATURE)
    chunks: dict[bytes, bytearray] = {}
    while b"IEND" not in chunks:
        end = position + 8 + int.from_bytes(png[position : position + 4])
        chunk = png[position + 4 : end]
        if png[end : end + 4] != struct.pack(">I", zlib.crc32(chunk)):
            raise DataError("the image is damaged or cut short")
        chunks.setdefault(chunk[:4], bytearray()).extend(chunk[4:])
        position = end + 4
    header = chunks.get(b"IHDR", b"")
    size = int.from_bytes(header[4:8]), int.from_bytes(header[:4])
    if header[8:] != _RGB or not 0 < min(size) <= max(size) <= MAX_SIDE:
        raise DataError(f"the image must be 8-bit RGB, with at most {MAX_SIDE:,} pixels a side")
    return size, bytes(chunks.get(b"IDAT", b""))
