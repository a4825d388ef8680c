"""Maps in text files: `plain` has a character for each cell, and `delimited` a field."""
