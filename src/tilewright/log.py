"""Where notes go: what a reader understood is information, and what a writer dropped a warning."""

import logging

log = logging.getLogger("tilewright")
