"""Compiled loops over plain arrays. They know nothing of boards, and validate nothing.

Every layout is a rectangular array here, and every step goes to one of the eight surrounding
array positions. A hex simply never uses two of the eight.
"""

from tilewright._kernels.freshness import refuse_stale_build

refuse_stale_build(__path__[0])
