"""The lines of a text or CSV file: reading a map from them, and changing them in place."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice

import numpy as np

from tilewright import files
from tilewright.errors import InputError, listing, message_of, quote
from tilewright.files.decoding import BYTE_ORDER_MARK, DOS_END_OF_FILE, LINE_END, encoding_of
from tilewright.grid import Window, check_size
from tilewright.io.drawn.pipeline import DrawnMap, read_map
from tilewright.io.drawn.sheet import Sheet, SheetSource, range_name, read_range
from tilewright.io.drawn.symbols import FOREIGN_WALLS, ROUTE_SYMBOL
from tilewright.io.format import ReadOptions
from tilewright.log import log
from tilewright.scene.palette import FLOOR_GLYPH

FEWEST_DOUBLE_SPACED, SHORTEST_WALLED_ROW = 2, 4
SEPARATOR = "[,;\t] *"
# Random bytes have one control character in nine, and text has a stray one at most.
CONTROL, MAX_CONTROL_SHARE = re.compile(r"[\x01-\x08\x0e-\x1a\x1c-\x1f\x7f]"), 0.04
# The others stand in for the first in the DOS and East Asian code pages, which lack it.
ROUTE_SYMBOLS = ROUTE_SYMBOL + "\u2219◎"
# The characters beyond ASCII that maps are drawn with, by which a code page is recognized.
# The line ─ is left out, as its byte in DOS is the common Ä of Windows.
MAP_CHARACTERS = FOREIGN_WALLS + ROUTE_SYMBOLS + "░│═║·§¿\xa0"


def _route_symbol_in(encoding: str) -> str:
    return next(each for each in ROUTE_SYMBOLS if each.encode(encoding, errors="ignore"))


def _expected(symbols: Iterable[str]) -> str:
    """The `symbols` of the user's legend tell a code page as our own do."""
    return MAP_CHARACTERS + "".join(each for each in symbols if not each.isascii())


def route_symbol_of(content: bytes, symbols: Iterable[str]) -> str:
    """The character that draws a route in this file's encoding."""
    return _route_symbol_in(encoding_of(content, _expected(symbols)))


def _decode(content: bytes, symbols: Iterable[str]) -> str:
    text = files.decode(content, _expected(symbols))
    start = text[: files.BYTES_SNIFFED]
    if len(CONTROL.findall(start)) > max(MAX_CONTROL_SHARE * len(start), 2):
        raise InputError("The file is not text, and no other kind of map. Save it as text or CSV.")
    return text


def decode_lines(content: bytes, symbols: Iterable[str] = ()) -> str:
    """The text of a file, with a plain newline after each row."""
    text = _decode(content, symbols)
    if _is_double_spaced(text):
        return text.replace("\n\n", "\n")
    if not (strays := _stray_empty_lines(text)):
        return text
    return "\n".join(line for number, line in enumerate(text.split("\n")) if number not in strays)


@contextmanager
def remarking_on_decoding(content: bytes, symbols: Iterable[str]) -> Iterator[str]:
    """A code page can only be guessed, so errors name it. Yields a remark on what was assumed."""
    encoding = encoding_of(content, _expected(symbols))
    is_guess = not encoding.startswith("utf")
    remarks = [f"taken to be in the code page {encoding}"] if is_guess else []
    if strays := sorted(_stray_empty_lines(_decode(content, symbols))):
        names = listing(f"line {number + 1}" for number in strays)
        remarks.append(f"the empty {names} within the walls did not count as a row")
    try:
        yield "; ".join(remarks)
    except InputError as error:
        if not is_guess:
            raise
        advice = f" The file was taken to be in {encoding}. If that is wrong, save it as UTF-8."
        raise InputError(message_of(error), advice) from None


def _stray_empty_lines(text: str) -> set[int]:
    """The empty lines that cut through an outer wall, and do not lie between two maps."""
    strays, number, counted = set[int](), 0, 0
    for gap in re.finditer(r"\n(?: *+\n)++(?=([^\n]*))", text):
        above = text[text.rfind("\n", 0, gap.start()) + 1 : gap.start()]
        # Where no separators part the cells, a line of spaces may be a row of floor.
        is_empty = " " not in gap[0] or re.search(SEPARATOR, above)
        if is_empty and _are_rows_of_one_maze(above, gap[1]):
            number, counted = number + text.count("\n", counted, gap.start()), gap.start()
            strays.update(range(number + 1, number + gap[0].count("\n")))
    return set() if strays and _is_double_spaced(text) else strays


def _are_rows_of_one_maze(*lines: str) -> bool:
    """Whether one symbol is at both ends of both, and they are not a bottom and a top wall."""
    above, below = map(_rough_cells, lines)
    if len(above) != len(below) or len(above) < SHORTEST_WALLED_ROW:
        return False
    wall, *others = {above[0], above[-1], below[0], below[-1]}
    if others or wall.strip() in ("", "0", FLOOR_GLYPH):
        return False
    return min(above.count(wall), below.count(wall)) < len(above) - 1


def _rough_cells(line: str) -> Sequence[str]:
    fields = re.split(SEPARATOR, line.rstrip(" "))
    if len(fields) > 1:
        return fields
    return fields[0] if line[1::2].strip() else fields[0][::2]


def _is_double_spaced(text: str) -> bool:
    """Some programs leave an empty line after every row. Those are no rows of the map."""
    body = text.strip("\n")
    doubles = body.count("\n\n")
    return (
        doubles >= FEWEST_DOUBLE_SPACED
        and body.count("\n") == 2 * doubles
        and "\n\n\n" not in body
        and len(body.split("\n", 1)[0]) > 2
    )


def read_rows(
    rows: Iterable[Sequence[str]], lengths: Sequence[int], options: ReadOptions
) -> DrawnMap:
    """`lengths` are the number of cells in each row."""
    filled = np.flatnonzero(lengths).tolist()
    if not filled:
        raise InputError("The file holds no cells. Draw a map in it, or save the map again.")
    window = used = Window(filled[0], 0, filled[-1] + 1, max(lengths))
    if options.range is not None:
        whole = used._replace(top=0)
        window = read_range(options.range, whole)
        if not whole.covers(window):
            name = range_name(whole)
            log.warning("The file covers only %s. The rest of %s is floor.", name, options.range)
    check_size(*window.shape)
    source = SheetSource(
        Sheet.of_rows(islice(rows, window.top, window.bottom), window),
        used,
        is_cropped=options.range is not None,
        row_lengths=lengths,
    )
    return read_map(source, options)


class TextFile:
    """A file to be edited line by line, keeping its encoding and each of its line ends.

    `lines` are numbered as in `decode_lines`.
    """

    def __init__(self, content: bytes, symbols: Iterable[str]) -> None:
        self._encoding = encoding_of(content, _expected(symbols))
        text = content.decode(self._encoding, errors="surrogateescape")
        self.has_bom = text.startswith(BYTE_ORDER_MARK)
        body = text.removeprefix(BYTE_ORDER_MARK)
        self._ending = body[len(body.rstrip(DOS_END_OF_FILE)) :]
        plain = _decode(content, symbols)
        self.is_double_spaced = _is_double_spaced(plain)
        most = 2 if self.is_double_spaced else 1
        pieces = re.split(f"((?:{LINE_END}){{1,{most}}})", body.removesuffix(self._ending))
        self.lines, self.ends = pieces[::2], [*pieces[1::2], ""]
        for number in sorted(_stray_empty_lines(plain), reverse=True):
            self.ends[number - 1] += self.lines.pop(number) + self.ends.pop(number)

    def set_tail(self, first: int, lines: list[str]) -> None:
        """Replace the lines from `first` on. A shorter file is padded with empty lines."""
        usual, missing = self.ends[0] or "\n", max(first - len(self.lines), 0)
        kept = self.ends[: min(first, len(self.lines) - 1)]
        self.lines = [*self.lines[:first], *[""] * missing, *lines, ""]
        self.ends = [*kept, *[usual] * (len(self.lines) - len(kept) - 1), ""]

    def __bytes__(self) -> bytes:
        body = "".join(line + end for line, end in zip(self.lines, self.ends, strict=True))
        text = (BYTE_ORDER_MARK if self.has_bom else "") + body + self._ending
        text = text.replace(ROUTE_SYMBOL, _route_symbol_in(self._encoding))
        try:
            return text.encode(self._encoding, errors="surrogateescape")
        except UnicodeEncodeError as error:
            raise InputError(
                f"its encoding, {self._encoding}, has no {quote(text[error.start])}"
            ) from None
