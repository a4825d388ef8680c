"""The lines of a user's text or CSV file, to be changed without disturbing anything else."""

import re

from tilewright import files
from tilewright.errors import InputError, quote
from tilewright.files.decoding import BYTE_ORDER_MARK, DOS_END_OF_FILE, LINE_END, encoding_of
from tilewright.io.drawn.lines import is_double_spaced
from tilewright.io.drawn.symbols import FOREIGN_WALLS


class TextFile:
    """`lines` are numbered as the reader numbers them, and each has its own entry in `ends`."""

    def __init__(self, content: bytes) -> None:
        self._encoding = encoding_of(content, FOREIGN_WALLS)
        text = content.decode(self._encoding, errors="surrogateescape")
        self.has_mark = text.startswith(BYTE_ORDER_MARK)
        body = text.removeprefix(BYTE_ORDER_MARK)
        self._ending = body[len(body.rstrip(DOS_END_OF_FILE)) :]
        self.is_double_spaced = is_double_spaced(files.decode(content, FOREIGN_WALLS))
        most = 2 if self.is_double_spaced else 1
        pieces = re.split(f"((?:{LINE_END}){{1,{most}}})", body.removesuffix(self._ending))
        self.lines, self.ends = pieces[::2], [*pieces[1::2], ""]

    def set_tail(self, first: int, lines: list[str]) -> None:
        """Replace the lines from this one on. Any that the file lacks before it are empty."""
        usual, missing = self.ends[0] or "\n", max(first - len(self.lines), 0)
        kept = self.ends[: min(first, len(self.lines) - 1)]
        self.lines = [*self.lines[:first], *[""] * missing, *lines, ""]
        self.ends = [*kept, *[usual] * (len(self.lines) - len(kept) - 1), ""]

    def __bytes__(self) -> bytes:
        body = "".join(line + end for line, end in zip(self.lines, self.ends, strict=True))
        text = (BYTE_ORDER_MARK if self.has_mark else "") + body + self._ending
        try:
            return text.encode(self._encoding, errors="surrogateescape")
        except UnicodeEncodeError as error:
            raise InputError(
                f"its encoding, {self._encoding}, has no {quote(text[error.start])}"
            ) from None
