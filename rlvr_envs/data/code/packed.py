"""LiveCodeBench's private tests: JSON text that was pickled, deflated and put in base64. Nothing is unpickled."""

import base64
import pickletools
import zlib

from rlvr_envs.util.files import DataError

MAX_ROW_BYTES = 512 << 20
_FREE_BYTES, _MAX_RATIO = 1 << 30, 20
_STEP = 16 << 20
_TEXT_OPCODES = ("UNICODE", "BINUNICODE", "SHORT_BINUNICODE", "BINUNICODE8")
_IDLE_OPCODES = ("PROTO", "FRAME", "MEMOIZE", "PUT", "BINPUT", "LONG_BINPUT", "STOP")
_MAX_OPCODES = 8


class Unpacker:
    """One for each file, so that many small rows cannot expand to more than one large one could."""

    def __init__(self) -> None:
        self._allowance = _FREE_BYTES

    def text_in(self, packed: str) -> str:
        self._allowance += _MAX_RATIO * len(packed)
        inflater = zlib.decompressobj()
        limit = max(0, min(MAX_ROW_BYTES, self._allowance))
        try:
            data = bytearray(inflater.decompress(base64.b64decode(packed), _STEP))
            while (
                not inflater.eof
                and len(data) <= limit
                and (more := inflater.decompress(inflater.unconsumed_tail, _STEP))
            ):
                data += more
        except (ValueError, zlib.error) as error:
            raise DataError(f"the packed tests are not zlib data in base64: {error}") from None
        self._allowance -= len(data)
        if len(data) > limit:
            raise DataError(
                f"the packed tests expand past the limit of {MAX_ROW_BYTES >> 20} MB for a row, or of "
                f"{_FREE_BYTES >> 30} GB plus {_MAX_RATIO} times their size for a file"
            )
        if not inflater.eof:
            raise DataError("the packed tests are cut off")
        try:
            return data.decode() if data.startswith((b"[", b"{")) else _pickled_text(bytes(data))
        except ValueError as error:
            raise DataError(f"the packed tests must be a pickle of one text, and nothing else: {error}") from None


def _pickled_text(data: bytes) -> str:
    """`genops` only lists a pickle's instructions."""
    texts: list[str] = []
    for count, (opcode, argument, _) in enumerate(pickletools.genops(data)):
        if opcode.name in _TEXT_OPCODES and not texts:
            texts.append(str(argument))
        elif opcode.name not in _IDLE_OPCODES or count > _MAX_OPCODES:
            raise ValueError(f"it has the instruction {opcode.name}")
    if not texts:
        raise ValueError("it is empty")
    return texts[0]
