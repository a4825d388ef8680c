"""Getting bytes and text off the disk, and putting files on it whole or not at all."""

from tilewright.files.atomic import drafts_for, folders_for, synced, write_all, writing
from tilewright.files.decoding import BYTES_SNIFFED, decode
from tilewright.files.paths import (
    FilePath,
    allow_replacing_inputs,
    as_path,
    check_confined,
    check_not_input,
    confined_to,
    inputs_protected,
    is_same_file,
    naming,
    note_input,
    referred,
)
from tilewright.files.reading import (
    LARGEST_FILE,
    MissingFile,
    holds,
    parse_toml,
    read_bytes,
    read_toml,
)

__all__ = [
    "BYTES_SNIFFED",
    "LARGEST_FILE",
    "FilePath",
    "MissingFile",
    "allow_replacing_inputs",
    "as_path",
    "check_confined",
    "check_not_input",
    "confined_to",
    "decode",
    "drafts_for",
    "folders_for",
    "holds",
    "inputs_protected",
    "is_same_file",
    "naming",
    "note_input",
    "parse_toml",
    "read_bytes",
    "read_toml",
    "referred",
    "synced",
    "write_all",
    "writing",
]
