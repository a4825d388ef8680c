"""Checks on input errors that suggest options."""

import re
from contextlib import contextmanager

import pytest

import tilewright as tw
from tilewright.cli.flags import as_flag
from tilewright.errors import message_of


@contextmanager
def raises_with_flags(pattern):
    """Expect an input error that matches a pattern, when worded as the command line words it."""
    with pytest.raises(tw.InputError) as caught:
        yield
    assert re.search(pattern, message_of(caught.value).worded(as_flag))
