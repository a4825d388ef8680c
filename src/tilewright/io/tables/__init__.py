"""The sheets that we write, described apart from any file format."""
