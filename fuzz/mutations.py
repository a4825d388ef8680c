"""Ways to damage a file that leave it valid enough to get past its outer layer."""

import io
import json
import re
import struct
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from random import Random
from typing import Any
from xml.dom import minidom
from xml.parsers.expat import ExpatError

import atheris

Mutation = Callable[[bytes, Random], bytes]

GROWTH = 64
NUMBERS = [0, 1, -1, 2, 3, 7, 255, 256, 1000, 16384, 65536, 2**20, 2**31 - 1, 2**31, -(2**31)]
NUMBERS += [2**32, 2**63 - 1, 2**63, -(2**63), 10**30, 10**400]
FRACTIONS = [0.5, -0.5, 1e-320, 1e18, 1e308, -1e308, float("inf"), float("nan")]
TEXTS = ["", " ", "x", "wall", "open", "fence", "start", "A1", "XFD1048576", "A1:XFD1048576", "A0"]
TEXTS += ["\u00b2", "\u0663", "\ud800", "\0", "%ED%A0%80", "#", "..", "'", "9" * 5000, "a" * 300]
SHAPES = [None, True, False, [], {}, [[]], [0], [0, 0], [[0, 0]], [None], {"x": 0}, ["x", "y"]]
VALUES: list[Any] = [*NUMBERS, *FRACTIONS, *TEXTS, *SHAPES]
WORDS = [str(value).encode(errors="ignore") for value in (*NUMBERS, *FRACTIONS, *TEXTS)]
WORDS += [b"true", b"[]", b"{}", b"[[]]", b'""', b"1979-05-27"]
TOKEN = re.compile(rb'-?[0-9][0-9.]*|(?<=")[^"<>=\n]*(?=")|"[^"\n]*"|\w+|[^\w\s]')
PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"


def mutate_bytes(content: bytes, rng: Random) -> bytes:
    return bytes(atheris.Mutate(content, len(content) + GROWTH))


def mutate_text(content: bytes, rng: Random) -> bytes:
    """Change a word, a number or a line."""
    tokens, roll = list(TOKEN.finditer(content)), rng.random()
    if not tokens or roll < 0.3:
        return mutate_bytes(content, rng)
    if roll < 0.45:
        lines = content.split(b"\n")
        place = rng.randrange(len(lines))
        lines[place : place + rng.randrange(2)] = [rng.choice(lines)] * rng.randrange(3)
        return b"\n".join(lines)
    token = rng.choice(tokens)
    word = rng.choice(WORDS) if roll < 0.8 else rng.choice(tokens)[0]
    return content[: token.start()] + word + content[token.end() :]


def mutate_json(content: bytes, rng: Random) -> bytes:
    """Replace, drop or repeat one value."""
    try:
        document = json.loads(content)
        places = list(_places(document))
    except (ValueError, RecursionError):
        places = []
    if not places or rng.random() < 0.1:
        return mutate_text(content, rng)
    (holder, key), roll = rng.choice(places), rng.random()
    if roll < 0.15:
        del holder[key]
    elif roll < 0.3:
        other, other_key = rng.choice(places)
        holder[key] = json.loads(json.dumps(other[other_key]))
    elif roll < 0.4 and isinstance(holder, list):
        holder.append(holder[key])
    elif roll < 0.4:  # under a key that belongs elsewhere, or under any text
        holder[str(rng.choice([rng.choice(places)[1], rng.choice(TEXTS)]))] = holder[key]
    else:
        holder[key] = rng.choice(VALUES)
    return json.dumps(document).encode()


def _places(value: Any) -> Iterator[tuple[Any, Any]]:
    """Only the start of a list of plain values, or a plane's cells would outnumber all else."""
    if isinstance(value, list):
        keys = [key for key, item in enumerate(value) if key < 2 or isinstance(item, dict)]
    else:
        keys = list(value) if isinstance(value, dict) else []
    for key in keys:
        yield value, key
        yield from _places(value[key])


def mutate_xml(content: bytes, rng: Random) -> bytes:
    """Change or drop an attribute, or drop or copy an element."""
    try:
        document = minidom.parseString(content)
    except (ExpatError, LookupError, ValueError):
        return mutate_text(content, rng)
    elements, roll = document.getElementsByTagName("*"), rng.random()
    element = rng.choice(elements)
    names = list(element.attributes.keys())
    if roll < 0.6 and names:
        element.setAttribute(rng.choice(names), rng.choice(WORDS).decode())
    elif roll < 0.7 and names:
        element.removeAttribute(rng.choice(names))
    elif roll < 0.77 and element.parentNode is not None:
        element.parentNode.removeChild(element)
    elif roll < 0.85:
        rng.choice(elements).appendChild(element.cloneNode(True) or element)
    else:
        return mutate_text(content, rng)
    return document.toxml().encode()


def mutate_zip(content: bytes, rng: Random) -> bytes:
    """Change or drop a member. Now and then, damage the archive itself."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            members = {name: archive.read(name) for name in archive.namelist()}
    except Exception:  # an earlier round damaged it, and zipfile has many ways to say so
        members = {}
    if not members or rng.random() < 0.05:
        return mutate_bytes(content, rng)
    (name,) = rng.choices(list(members), [len(member) + 1 for member in members.values()])
    if rng.random() < 0.02:
        del members[name]
    else:
        mutation = {b"<": mutate_xml, b"{": mutate_json}.get(members[name][:1], mutate_text)
        members[name] = mutation(members[name], rng)
    return zip_members(members)


def zip_members(members: dict[str, bytes]) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, member in members.items():
            archive.writestr(zipfile.ZipInfo(name), member)
    return packed.getvalue()


def mutate_png(content: bytes, rng: Random) -> bytes:
    """Change a chunk, or the pixels inside one, and correct its checksum."""
    chunks, place = [], len(PNG_SIGNATURE)
    while place + 12 <= len(content):
        size = int.from_bytes(content[place : place + 4])
        chunks.append((content[place + 4 : place + 8], content[place + 8 : place + 8 + size]))
        place += size + 12
    if not content.startswith(PNG_SIGNATURE) or not chunks or rng.random() < 0.1:
        return mutate_bytes(content, rng)
    place = rng.randrange(len(chunks))
    kind, body = chunks[place]
    chunks[place] = kind, mutate_bytes(body, rng)
    with suppress(zlib.error):
        chunks[place] = kind, zlib.compress(mutate_bytes(zlib.decompress(body), rng))
    return PNG_SIGNATURE + b"".join(
        struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))
        for kind, body in chunks
    )
