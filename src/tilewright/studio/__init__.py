"""The web server of the editor, and its page. See docs/studio-protocol.md."""
