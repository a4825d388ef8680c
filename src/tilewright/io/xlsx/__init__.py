"""Excel workbooks, which LibreOffice and Google Sheets also write.

They are read and extended at the level of their XML. A library's model of a workbook shows either
a formula or its cached value, never both, and drops the cached values when it saves.
"""
