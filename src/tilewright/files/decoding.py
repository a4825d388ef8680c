"""Text from bytes, in whatever encoding it was saved."""

import codecs
import re

from tilewright.errors import InputError

BYTES_SNIFFED = 4096
# The longer marks first: UTF-32's begins with UTF-16's.
BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
# Western, Cyrillic, DOS, Japanese and Chinese.
CODE_PAGES = ("cp1252", "cp1251", "cp437", "cp866", "koi8-r", "cp932", "gbk")
BYTES_SAMPLED = 2**16
# Of the characters beyond ASCII, a code page must make this share the expected ones.
EXPECTED_SHARE = 0.3
BYTE_ORDER_MARK, DOS_END_OF_FILE = "\ufeff", "\x1a"
# CR CR LF is what a program on Windows leaves when it translates CR LF once more.
LINE_END = r"\r\r\n|\r\n|\r|\n"


def decode(content: bytes, expected: str = "") -> str:
    """Text in any common encoding, with every kind of line end made a plain newline.

    Old code pages cannot be told apart but by sense, so `expected` are characters to look for.
    """
    text = content.decode(encoding_of(content, expected), errors="replace")
    if "\0" in text:
        raise InputError("The file is damaged, or is not text. Save the map as text or CSV.")
    if "\r" in text:
        text = re.sub(LINE_END, "\n", text)
    return text.removeprefix(BYTE_ORDER_MARK).rstrip(DOS_END_OF_FILE)


def encoding_of(content: bytes, expected: str = "") -> str:
    """A codec that keeps any byte order mark in the text."""
    try:
        content.decode(encoding := _unicode_form_of(content))
    except UnicodeDecodeError:
        return _code_page_of(content, expected)
    return encoding


def _unicode_form_of(content: bytes) -> str:
    for mark, encoding in BYTE_ORDER_MARKS:
        if content.startswith(mark):
            return encoding
    # Mostly ASCII in UTF-16 has a zero in every other byte.
    start = content[:BYTES_SNIFFED]
    for encoding, high_bytes in (("utf-16-le", start[1::2]), ("utf-16-be", start[::2])):
        if high_bytes.count(0) > len(start) // 4:
            return encoding
    return "utf-8"


def _code_page_of(content: bytes, expected: str) -> str:
    def share(code_page: str) -> float:
        text = content[:BYTES_SAMPLED].decode(code_page, errors="replace")
        foreign = len(text) - len(text.encode("ascii", errors="ignore"))
        return sum(map(text.count, expected)) / max(foreign, 1)

    best = max(CODE_PAGES, key=share)
    return best if share(best) >= EXPECTED_SHARE else CODE_PAGES[0]
