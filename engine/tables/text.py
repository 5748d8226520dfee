"""A text file, gzipped or not, in any of the usual encodings."""

from functools import cached_property, partial
from pathlib import Path

import pyarrow as pa

from ...catalog import CarreError
from ...catalog.loading import encoding_of

_BLOCK_BYTES = 1 << 20


class TextFile:
    """A file's encoding and its first lines, found without holding all of it."""

    def __init__(self, path: Path) -> None:
        self.open = partial(pa.input_stream, path, "gzip" if path.suffix.lower() == ".gz" else None)
        with self.open() as stream:
            head = stream.read(_BLOCK_BYTES)
        if head.startswith((b"PK\x03\x04", b"PAR1")):
            raise CarreError("it holds a workbook or Parquet, not text. Correct the file's ending.")
        self.starts_in_ascii = head.isascii()
        self.head = head.decode() if self.starts_in_ascii else self._decode(head, "ignore")
        if not self.head.strip():
            raise CarreError("it is empty.")

    @cached_property
    def encoding(self) -> str:
        """The encoding that its first block which is not ASCII shows."""
        with self.open() as stream:
            telling = stream.read(_BLOCK_BYTES)
            while telling and telling.isascii():
                telling = stream.read(_BLOCK_BYTES)
        return encoding_of(_whole_lines(telling))

    def read(self) -> str:
        """Give all of the text."""
        with self.open() as stream:
            return self._decode(stream.read(), "strict")

    def _decode(self, raw: bytes, errors: str) -> str:
        return raw.decode(self.encoding, errors).removeprefix("\ufeff")


def _whole_lines(block: bytes) -> bytes:
    """Cut a full block at a line's end, on an even byte, which splits no character."""
    end = (block.rfind(b"\n") + 1) // 2 * 2
    lines = block[:end]
    return block if len(block) < _BLOCK_BYTES or lines.isascii() else lines
