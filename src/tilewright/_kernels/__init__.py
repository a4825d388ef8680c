"""Compiled algorithms over plain arrays. They know nothing of boards, and validate nothing.

Every layout is a rectangular array here, and every step goes to one of the eight surrounding
array positions. A hex simply never uses two of the eight. Those eight are the "headings".

A `Pos` is a (row, col), and a `cell` is its index in reading order. `effort` counts the work of a
search in expanded nodes, never in time, so that results are the same on every machine.
"""

from tilewright._kernels.freshness import refuse_stale_build

refuse_stale_build(__path__[0])
