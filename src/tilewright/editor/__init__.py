"""The core of the studio, with no web in it: a document with commands, undo and recovery."""
