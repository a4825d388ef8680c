"""From a board and its results to a `Revision` of a workbook, and from that to XML."""
