"""Keep users' and models' text from steering a terminal."""

import logging
import re

_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def printable(text: str) -> str:
    return _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], text)


def warn(message: str) -> None:
    """On stderr, unless the program has set up logging of its own."""
    logging.getLogger("rlvr").warning("%s", printable(message))
