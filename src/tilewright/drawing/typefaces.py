"""Which font draws a text: a bundled one, or for other scripts one of the system's."""

import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import groupby
from pathlib import Path
from typing import Literal, NamedTuple

from PIL import features

from tilewright.board import STANDARD_TERRAINS
from tilewright.errors import quote
from tilewright.log import log

Face = Literal["sans", "sans bold", "serif", "serif bold", "serif italic"]

FONTS = Path(__file__).parent / "fonts"
FACES: dict[Face, Path] = {
    "sans": FONTS / "DejaVuSans.ttf",
    "sans bold": FONTS / "DejaVuSans-Bold.ttf",
    "serif": FONTS / "GentiumBookPlus-Regular.ttf",
    "serif bold": FONTS / "GentiumBookPlus-Bold.ttf",
    "serif italic": FONTS / "GentiumBookPlus-Italic.ttf",
}
# Letters below this, which are Latin, Greek, Cyrillic and Armenian, stand one after another.
FIRST_SHAPED = 0x590
RIGHT_TO_LEFT = ("R", "AL")
# Fonts with these tables hold colored pictures, and no outlines that we could fill.
PICTURE_TABLES = ("CBDT", "COLR", "sbix", "SVG ")


class Run(NamedTuple):
    """A part of a line in one font. If it `is_shaped`, its letters join or change places."""

    text: str
    font: Path
    is_shaped: bool = False


@lru_cache(maxsize=4096)
def runs_of(text: str, face: Face) -> tuple[Run, ...]:
    """From left to right. A word that no font has is spelled in Latin letters, with a warning."""
    if known_characters(face).issuperset(text):
        return (Run(text, FACES[face]),)
    text = "".join(filter(_is_drawn, text))
    directions = [unicodedata.bidirectional(letter) for letter in text]
    # A line in one font is put in order as a whole, numbers and punctuation included.
    if any(each in RIGHT_TO_LEFT for each in directions) and (whole := _font_for(text, face)):
        return (_run(text, whole),)
    parts = [part for word in _words(text, face) for part in _runs_of_word(word, face)]
    runs = [
        _run("".join(word for word, _ in same), font)
        for font, same in groupby(parts, key=lambda part: part[1])
    ]
    return tuple(reversed(runs) if is_right_to_left(text) else runs) or (Run("", FACES[face]),)


def is_right_to_left(text: str) -> bool:
    directions = map(unicodedata.bidirectional, text)
    return next((each for each in directions if each in ("L", *RIGHT_TO_LEFT)), "L") != "L"


@cache
def known_characters(face: Face) -> frozenset[str]:
    """Some that the face has. For most pictures, that saves importing a library to read fonts."""
    latin = map(chr, (*range(0x20, 0x7F), *range(0xA0, 0x100)))
    glyphs = (each.glyph for each in STANDARD_TERRAINS.values() if face.startswith("sans"))
    return frozenset((*latin, *"\u2009–—\u2018\u2019“”…−∞", *glyphs))


def is_bundled(text: str, face: Face) -> bool:
    """Whether the face's own font draws it as it is, one letter after another."""
    return runs_of(text, face) == (Run(text, FACES[face]),)


def _is_drawn(letter: str) -> bool:
    """Controls and the selectors of emoji would show as boxes."""
    is_selector = "VARIATION SELECTOR" in unicodedata.name(letter, "")
    return unicodedata.category(letter) not in ("Cc", "Cs") and not is_selector


def _words(text: str, face: Face) -> Iterator[str]:
    """The stretches that the face's own font has, and those between them."""
    own, word, was_own = _characters(FACES[face]), "", True
    for letter in text:
        is_own = was_own if _is_attached(letter) and not was_own else ord(letter) in own
        if word and is_own != was_own:
            yield word
            word = ""
        word, was_own = word + letter, is_own
    yield word


def _is_attached(letter: str) -> bool:
    """An accent or a joiner belongs in the font of the letter before it."""
    return unicodedata.category(letter) in ("Mn", "Mc", "Cf")


def _runs_of_word(word: str, face: Face) -> Iterator[tuple[str, Path]]:
    if font := _font_for(word, face):
        yield word, font
        return
    for font, letters in groupby(word, key=lambda letter: _font_for(letter, face)):
        part = "".join(letters)
        yield (part, font) if font else (_transliterate(part), FACES[face])


def _run(text: str, font: Path) -> Run:
    is_shaped = any(
        ord(letter) >= FIRST_SHAPED and unicodedata.category(letter) in ("Lo", "Mn", "Mc")
        for letter in text
    )
    if not is_shaped or features.check("raqm"):
        return Run(text, font, is_shaped)
    if all(unicodedata.east_asian_width(each) == "W" for each in text if each.isalpha()):
        return Run(text, font)  # Chinese, Japanese and Korean read well without shaping
    log.warning(
        f"The letters of {quote(text)} must be joined and ordered, which Pillow does only with the "
        "library FriBiDi. Install that. For now they are spelled in Latin letters."
    )
    return Run(_in_ascii(text), FACES["sans"])


@lru_cache(maxsize=256)  # so that it warns once
def _transliterate(text: str) -> str:
    log.warning(
        f"No font on this computer has {quote(text)}, so it is spelled in Latin letters. Install "
        "one that has, such as a Noto font."
    )
    return _in_ascii(text)


def _in_ascii(text: str) -> str:
    from anyascii import anyascii

    return anyascii(text) or "?"


@lru_cache(maxsize=4096)
def _font_for(text: str, face: Face) -> Path | None:
    """The first font that has all of it. The system's are opened only until one is found."""
    needed = [letter for letter in text if unicodedata.category(letter) != "Cf"]

    def has_all(font: Path) -> bool:
        return _characters(font).issuperset(map(ord, needed))

    bundled = FACES[face], FACES["sans bold" if "bold" in face else "sans"], FACES["sans"]
    if found := next(filter(has_all, bundled), None):
        return found
    # Fonts are often named after their script, which is the first word of a letter's name.
    script = unicodedata.name(max(needed), "none").split()[0].lower()

    def preference(font: Path) -> tuple[bool, ...]:
        name = font.stem.lower()
        return (
            script not in name,
            "italic" in name or "oblique" in name or "mono" in name,
            ("bold" in name) != ("bold" in face),
            ("serif" in name) != ("serif" in face),
        )

    return next(filter(has_all, sorted(_system_fonts(), key=preference)), None)


@cache
def _system_fonts() -> list[Path]:
    from find_system_fonts_filename import (
        FindSystemFontsFilenameException,
        get_system_fonts_filename,
    )

    try:
        paths = sorted(map(Path, get_system_fonts_filename()))
    except FindSystemFontsFilenameException:  # such as a server without fontconfig
        return []
    # That font of macOS has a box for every character.
    return [path for path in paths if "lastresort" not in path.name.lower()]


@cache
def _characters(font: Path) -> frozenset[int]:
    from fontTools.ttLib import TTFont, TTLibError

    try:
        with font.open("rb") as file:
            tables = TTFont(file, fontNumber=0, lazy=True)
            if any(name in tables for name in PICTURE_TABLES):
                return frozenset()
            # Glyphs are given numbers for names, as reading their real ones takes far longer.
            tables.setGlyphOrder(list(map(str, range(tables["maxp"].numGlyphs))))
            return frozenset(tables.getBestCmap() or ())
    except (OSError, KeyError, ImportError, TTLibError):
        return frozenset()
