"""Reading and writing XML."""

import io
import re
from collections.abc import Iterator
from typing import IO
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from defusedxml import ElementTree as safe_tree

from tilewright.io.parsing import DamageError, refusing_deep_nesting

UNWRITABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
ESCAPES = str.maketrans(
    {
        "&": "&amp;",
        "<": "&lt;",
        ">": "&gt;",
        '"': "&quot;",
        "\n": "&#10;",
        "\r": "&#13;",
        "\t": "&#9;",
    }
)
PLAIN_ASCII = bytes(code for code in range(0x20, 0x7F) if code not in ESCAPES)


def _root_tag(stream: IO[bytes]) -> str:
    """Entities are declared before the root, so past this guard the fast parser is safe."""
    try:
        _, root = next(safe_tree.iterparse(stream, events=("start",)))
    except (ValueError, LookupError) as error:  # an entity, or an encoding that expat lacks
        raise DamageError(str(error)) from None
    stream.seek(0)
    return str(root.tag)


def read_tree(stream: IO[bytes]) -> Element:
    _root_tag(stream)
    return ElementTree.parse(stream).getroot()


def read_elements(stream: IO[bytes]) -> tuple[str, Iterator[Element]]:
    """The root's namespace, in braces, and each element as it is completed."""
    namespace = _root_tag(stream).rpartition("}")[0]
    return namespace and namespace + "}", (element for _, element in ElementTree.iterparse(stream))


def local_name(tag: str) -> str:
    return tag.rpartition("}")[2]


def replace_unwritable(text: str) -> str:
    """With U+FFFD in place of each character that XML cannot hold."""
    return UNWRITABLE.sub("\ufffd", text)


def escape_xml(text: str) -> str:
    """Text that is safe in an element or between double quotes."""
    # A shortcut for base64, which can be megabytes long.
    if text.isascii() and not text.encode().translate(None, PLAIN_ASCII):
        return text
    return replace_unwritable(text).translate(ESCAPES)


@refusing_deep_nesting()
def normalize_xml(content: bytes) -> str:
    """The root element, checked and in one spelling. Unlike ElementTree, a DOM keeps prefixes."""
    _root_tag(io.BytesIO(content))
    from defusedxml import minidom  # it brings urllib and ssl, which most readers never need

    root = minidom.parse(io.BytesIO(content)).documentElement
    assert root is not None
    return root.toxml()
