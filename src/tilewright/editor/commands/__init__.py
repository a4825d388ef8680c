"""The edits that a document can make. Each is plain data, so that the journal can repeat it.

To add one, write a subclass of `Command` in a module of this package. Its tag and its fields are
stored in journals, so an existing one may only gain fields with defaults.
"""

import pkgutil
from importlib import import_module
from typing import TYPE_CHECKING, Union

from tilewright.editor.commands.base import Command

__all__ = ["AnyCommand", "Command"]

for _module in pkgutil.iter_modules(__path__):
    import_module(f"{__name__}.{_module.name}")

# msgspec tells commands apart by their tags only within a union.
if TYPE_CHECKING:
    AnyCommand = Command
else:
    AnyCommand = Union[*Command.__subclasses__()]
