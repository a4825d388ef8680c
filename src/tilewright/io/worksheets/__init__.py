"""The sheets of a workbook as they are read, in any file format, and the maps on them."""
