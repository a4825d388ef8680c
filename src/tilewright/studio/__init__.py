"""The studio: a local server that owns a board, and a page that shows it. See docs/studio.md."""
