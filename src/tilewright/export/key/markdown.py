"""A key as Markdown. Text is escaped and a command fenced, so a note is never markup or HTML."""

import html
import re
from collections.abc import Iterator, Sequence
from typing import IO

from tilewright.export.key import key_of
from tilewright.export.key.document import Key, Paragraph
from tilewright.export.options import KeyOptions
from tilewright.io.format import lost_results
from tilewright.scene import Scene

# Markup anywhere in a line, in CommonMark or in the dialects of GitHub and of note-taking programs.
INLINE_MARKUP = re.compile(r"[\\`*_\[\]#|~$^{}]|(?<==)=|(?<=%)%")
# Where a line would begin a list, or underline the line before it.
BLOCK_MARKUP = re.compile(r"^(?=[-+=:])|^\d+(?=[.)](?:\s|$))")
CONTROLS = re.compile(r"[\x00-\x08\x0e-\x1b\x7f]")
LINE_BREAK = "  \n"


def write(file: IO[bytes], scene: Scene, options: KeyOptions) -> list[str]:
    text = "\n\n".join(_blocks(key_of(scene, options))) + "\n"
    file.write(text.encode(errors="replace"))
    return lost_results(scene)


def _blocks(key: Key) -> Iterator[str]:
    yield f"# {_inline(key.title)}"
    if key.subtitle:
        yield f"*{_inline(key.subtitle)}*"
    if not key.sections:
        yield "This map has no rooms, towns or places to list."
    for section in key.sections:
        yield f"## {section.heading}"
        yield from _paragraphs(section.paragraphs)
        for number, heading, paragraphs, _ in section.entries:
            yield f"### {number}. {_inline(heading)}" if number else f"### {_inline(heading)}"
            yield from _paragraphs(paragraphs)


def _paragraphs(paragraphs: Sequence[Paragraph]) -> list[str]:
    blocks, last_role = list[str](), ""
    for text, label, role in paragraphs:
        body = LINE_BREAK.join(map(_line, filter(str.strip, text.splitlines())))
        if label:
            body = f"**{_inline(label)}:** {body}".rstrip()
        if role == "command":
            blocks += [f"**{_inline(label)}:**"] if label else []
            blocks.append(f"```\n{CONTROLS.sub('', text)}\n```")
        elif role == "item" and last_role == "item":
            blocks[-1] += f"\n- {body}"
        else:
            forms = {"aloud": f"> {body}", "facts": f"*{_inline(text)}*", "item": f"- {body}"}
            blocks.append(forms.get(role, body))
        last_role = role
    return blocks


def _inline(text: str) -> str:
    words = " ".join(CONTROLS.sub("", text).split())
    return html.escape(INLINE_MARKUP.sub(r"\\\g<0>", words), quote=False)


def _line(text: str) -> str:
    return BLOCK_MARKUP.sub(r"\g<0>\\", _inline(text), count=1)
