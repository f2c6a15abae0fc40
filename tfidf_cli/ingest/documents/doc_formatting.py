"""Marks the hidden text and tracked deletions of a Word 97-2003 file as struck. [MS-DOC] defines the structures.

anydoc ignores those two character properties but reports strikethrough, so they are rewritten to it in place.
"""

import io
import struct
from collections.abc import Iterator

import olefile

_PAGE_BYTES = 512
_FIB = struct.Struct("<2xH6xH238xII")
"""nFib, the flags, and the offset and size of PlcBteChpx, which lists the pages of character properties."""
_MIN_VERSION = 0xC0
_ENCRYPTED_FLAG, _SECOND_TABLE_FLAG = 0x100, 0x200
_DELETED, _VANISH, _STRIKE, _OUTLINE = 0x0800, 0x083C, 0x0837, 0x0838
_ENABLED_OPERANDS = (b"\x01", b"\x81")
_OPERAND_SIZES = (1, 1, 2, 4, 2, 2, None, 3)
"""By the top 3 bits of the opcode. None means that the operand starts with its size."""


def strike_invisible_text(content: bytes) -> bytes | None:
    """Return `content` with only its invisible text struck, or None if it has none or is not a readable DOC file."""
    try:
        with olefile.OleFileIO(file := io.BytesIO(content)) as container:
            stream = bytearray(container.openstream("WordDocument").read())
            version, flags, offset, size = _FIB.unpack_from(stream)
            if version < _MIN_VERSION or flags & _ENCRYPTED_FLAG:
                return None
            table = container.openstream("1Table" if flags & _SECOND_TABLE_FLAG else "0Table").read()
            page_count = (size - 4) // 8
            page_numbers = struct.unpack_from(f"<{page_count}I", table, offset + 4 * (page_count + 1))
            properties = [item for number in set(page_numbers) for item in _list_enabled_properties(stream, number)]
            if not any(opcode in (_DELETED, _VANISH) for _, opcode in properties):
                return None
            replacements = {_DELETED: _STRIKE, _VANISH: _STRIKE, _STRIKE: _OUTLINE}
            for offset, opcode in properties:
                struct.pack_into("<H", stream, offset, replacements.get(opcode, opcode))
            container.write_stream("WordDocument", bytes(stream))
            return file.getvalue()
    except OSError, ValueError, IndexError, struct.error:  # anydoc reports the damage, or reads another format.
        return None


def _list_enabled_properties(stream: bytearray, page_number: int) -> Iterator[tuple[int, int]]:
    """Yield the offset in `stream` and the opcode of each Boolean property that a ChpxFkp page enables."""
    page_offset = page_number * _PAGE_BYTES
    page = stream[page_offset : page_offset + _PAGE_BYTES]
    run_count = page[-1]
    for word_offset in set(page[4 * (run_count + 1) :][:run_count]) - {0}:
        offset = 2 * word_offset + 1
        end = offset + page[offset - 1]
        while offset + 2 < end:
            (opcode,) = struct.unpack_from("<H", page, offset)
            if page[offset + 2 : offset + 3] in _ENABLED_OPERANDS:
                yield page_offset + offset, opcode
            offset += 2 + (_OPERAND_SIZES[opcode >> 13] or 1 + page[offset + 2])
