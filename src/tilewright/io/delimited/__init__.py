"""CSV and TSV: a field for each cell, as a spreadsheet saves it."""
