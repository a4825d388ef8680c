"""From a workbook's XML to a `Worksheet` for each sheet, and from those to the map."""
