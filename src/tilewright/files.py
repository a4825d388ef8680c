"""Getting bytes and text off the disk, and putting files on it whole or not at all."""

import codecs
import os
import re
import secrets
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import IO, Any

from tilewright.errors import InputError, quote

FilePath = str | os.PathLike[str]

LARGEST_FILE = 2**30
BYTES_SNIFFED = 4096
# The longer marks first: UTF-32's begins with UTF-16's.
BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# Western, Cyrillic, DOS, Japanese and Chinese.
CODE_PAGES = ("cp1252", "cp1251", "cp437", "cp866", "koi8-r", "cp932", "gbk")
BYTES_SAMPLED = 2**16
# Of the characters beyond ASCII, a code page must make this share the expected ones.
EXPECTED_SHARE = 0.3
DOS_END_OF_FILE = "\x1a"
PACKAGE = Path(os.path.realpath(__file__)).parent

_confinement: ContextVar[Path | None] = ContextVar("confinement", default=None)


def as_path(path: FilePath) -> Path:
    if not isinstance(path, str | os.PathLike) or "\0" in str(path):
        raise InputError(f"{quote(path)} is not a file's path.")
    return Path(path)


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Put the file's name before the message of any input error."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


@contextmanager
def confined_to(folder: Path) -> Iterator[None]:
    """Within the block, files outside this folder can be neither read nor written."""
    earlier = _confinement.set(folder)
    try:
        yield
    finally:
        _confinement.reset(earlier)


def check_confined(path: Path) -> None:
    folder = _confinement.get()
    if folder is not None and not Path(os.path.realpath(path)).is_relative_to(folder):
        raise InputError(
            f"This lies outside {folder}, where the studio works. Copy it there, or start the "
            "studio with --folder."
        )


def read_bytes(path: Path) -> bytes:
    if not Path(os.path.realpath(path)).is_relative_to(PACKAGE):  # where our own themes lie
        check_confined(path)
    try:
        if path.is_dir():
            raise InputError("This is a folder. Name a file inside it.")
        size = path.stat().st_size
        if not path.is_file():
            raise InputError("This is a device or a pipe. Save the map to a file first.")
        if size > LARGEST_FILE:
            raise InputError(
                f"The file has {size:,} bytes, and the limit is {LARGEST_FILE:,}. "
                "Use a smaller map."
            )
        content = path.read_bytes()
    except FileNotFoundError:
        raise InputError("There is no such file. Check the name and the folder.") from None
    except OSError as error:
        raise InputError(f"Cannot read the file: {error.strerror}.") from None
    if not content:
        raise InputError("The file is empty. Save the map again.")
    return content


def decode(content: bytes, expected: str = "") -> str:
    """Text in any common encoding, with every kind of line end made a plain newline.

    Old code pages cannot be told apart but by sense, so `expected` are characters to look for.
    """
    try:
        text = content.decode(_encoding_of(content))
    except UnicodeDecodeError:
        text = content.decode(_code_page_of(content, expected), errors="replace")
    if "\0" in text:
        raise InputError("The file is damaged, or is not text. Save the map as text or CSV.")
    # CR CR LF is what a program on Windows leaves when it translates CR LF once more.
    if "\r" in text:
        text = re.sub(r"\r\r\n|\r\n|\r", "\n", text)
    return text.rstrip(DOS_END_OF_FILE)


def read_toml(path: Path) -> dict[str, Any]:
    import tomllib  # spares start-up the parser

    try:
        return tomllib.loads(decode(read_bytes(path)))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"This is not valid TOML: {error}.") from None


def _encoding_of(content: bytes) -> str:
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


@contextmanager
def drafts_for(paths: Sequence[Path]) -> Iterator[list[Path]]:
    """Yield a draft beside each path. They replace the paths only if the whole block succeeds."""
    for path in paths:
        check_confined(path)
    # Through any symbolic link, so that the link itself survives.
    targets = [Path(os.path.realpath(path)) for path in paths]
    drafts = [target.with_name(f".tilewright-{secrets.token_hex(8)}.tmp") for target in targets]
    try:
        yield drafts
        for path, target, draft in zip(paths, targets, drafts, strict=True):
            with writing(path):
                if target.exists():
                    shutil.copymode(target, draft)
                draft.replace(target)
    finally:
        for draft in drafts:
            if os.path.lexists(draft):
                draft.unlink()


@contextmanager
def synced(draft: Path) -> Iterator[IO[bytes]]:
    """A new file, which is on the disk when the block ends."""
    with draft.open("xb") as file:
        yield file
        file.flush()
        os.fsync(file.fileno())


def write_all(contents: Mapping[Path, bytes]) -> None:
    """Write every file or none. A missing folder is made."""
    with drafts_for(list(contents)) as drafts:
        for (path, content), draft in zip(contents.items(), drafts, strict=True):
            with writing(path):
                path.parent.mkdir(exist_ok=True)
                with synced(draft) as file:
                    file.write(content)


def referred(folder: Path, reference: str) -> Path:
    """The file that another one in `folder` names, perhaps with Windows' backslashes."""
    return Path(os.path.normpath(folder / as_path(reference.replace("\\", "/"))))


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turn the system's refusal to write into a message that names the file."""
    try:
        yield
    except OSError as error:
        raise InputError(
            f"Cannot write {path}: {error.strerror or error}. Check the folder's permissions "
            "and free space, or write elsewhere."
        ) from error
