"""Excel and OpenDocument workbooks. Start at `formats`, which uses `reading` and `writing`.

Both are handled at the level of their XML. A library's model of an Excel workbook shows either a
formula or its cached value, never both, and drops the cached values when it saves. On a map of 500
by 500, odfdo takes three times as long to read and over forty times as long to write. It also
serializes the whole document anew, where we keep the user's own XML byte for byte.
"""
