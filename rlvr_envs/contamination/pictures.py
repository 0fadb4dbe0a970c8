"""Tell whether two rows show the same pictures, even if one was saved again or resized."""

import base64
import io
from collections.abc import Mapping
from importlib.util import find_spec
from typing import Any

import numpy as np

_THUMBNAIL_SIZE = (32, 32)
_MOST_DIFFERENCE = 32
"""Of 255, in any colour of any pixel of the thumbnails. JPEG and resizing stay below it, and a moved line does not."""

Look = tuple[bytes, ...] | None
"""A thumbnail of each picture. None if they cannot be seen: the row holds a path or a link, or Pillow is missing."""


def pictures_in(cell: Any) -> tuple[Any, ...]:
    """Whatever stands for a picture in a row: a URL, a path, bytes, a PIL image, or a list of them."""
    if isinstance(cell, Mapping):
        return pictures_in(cell.get("bytes") or cell.get("path"))
    if isinstance(cell, list | tuple):
        return tuple(picture for part in cell for picture in pictures_in(part))
    picture = cell.strip() if isinstance(cell, str) else cell
    return (picture,) if hasattr(picture, "getpixel") or (isinstance(picture, str | bytes) and picture) else ()


def look_of(pictures: tuple[Any, ...]) -> Look:
    is_elsewhere = any(isinstance(picture, str) and not picture.startswith("data:") for picture in pictures)
    return None if is_elsewhere or not find_spec("PIL") else tuple(map(_thumbnail, pictures))


def may_be_alike(one: Look, other: Look) -> bool:
    if one is None or other is None:
        return True
    return len(one) == len(other) and all(map(_are_close, one, other))


def _thumbnail(picture: Any) -> bytes:
    """Empty for data that is no picture."""
    from PIL import Image

    try:
        data = base64.b64decode(picture.partition(",")[2]) if isinstance(picture, str) else picture
        image = Image.open(io.BytesIO(data)) if isinstance(data, bytes) else data
        # Formats without transparency show white in its place.
        opaque = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
        return opaque.convert("RGB").resize(_THUMBNAIL_SIZE, Image.Resampling.LANCZOS).tobytes()
    except (OSError, ValueError, Image.DecompressionBombError):
        return b""


def _are_close(one: bytes, other: bytes) -> bool:
    if not (one and other):
        return False
    difference = np.frombuffer(one, np.uint8).astype(int) - np.frombuffer(other, np.uint8)
    return bool(np.abs(difference).max() <= _MOST_DIFFERENCE)
