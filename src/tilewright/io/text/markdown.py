"""Maps typed as Markdown tables."""

import re

from tilewright.errors import InputError
from tilewright.grid import a1_name
from tilewright.io.drawn.writing.changes import Changes

MARKDOWN_RULE = re.compile(r"\|(?: *:?-+:? *\|)+")


def markdown_as_tsv(text: str) -> str | None:
    """The table's rows, less the rule under the first. None if the text is no such table."""
    if not text.lstrip().startswith("|"):
        return None
    rows = [line.strip().split("|") for line in text.split("\n") if line.strip()]
    if len({len(row) for row in rows}) > 1 or any(row[0] or row[-1] for row in rows):
        return None
    kept = [row[1:-1] for row in rows if not MARKDOWN_RULE.fullmatch("|".join(row))]
    return "".join("\t".join(row) + "\n" for row in kept) if len(rows[0]) > 3 else None


def retype_markdown(lines: list[str], changes: Changes) -> None:
    numbers = [
        number
        for number, line in enumerate(lines)
        if line.strip() and not MARKDOWN_RULE.fullmatch(line.strip())
    ]
    for (row, col), change in changes.cells.items():
        fields = lines[numbers[row]].split("|") if row < len(numbers) else []
        if col + 2 >= len(fields):
            raise InputError(f"the table has no cell {a1_name(row, col)}")
        if change.text is not None:
            fields[col + 1] = change.text.center(len(fields[col + 1]))
            lines[numbers[row]] = "|".join(fields)
