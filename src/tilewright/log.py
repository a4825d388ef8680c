"""Where notes go: what a reader understood is information, and what a writer dropped a warning."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from tilewright.errors import Message

log = logging.getLogger("tilewright")

_collector: ContextVar[list[str] | None] = ContextVar("collector", default=None)


@contextmanager
def collected_notes() -> Iterator[list[str]]:
    """What this thread logs within the block goes to the list, and nowhere else."""
    notes = list[str]()
    earlier = _collector.set(notes)
    try:
        yield notes
    finally:
        _collector.reset(earlier)


def note_in(record: logging.LogRecord) -> Message:
    """A note that mentions options is logged whole, as in `log.warning(Message(...))`."""
    return record.msg if isinstance(record.msg, Message) else Message(record.getMessage())


def _is_passed_on(record: logging.LogRecord) -> bool:
    notes = _collector.get()
    if notes is not None:
        notes.append(note_in(record))
    return notes is None


log.addFilter(_is_passed_on)
