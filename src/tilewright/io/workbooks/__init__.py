"""Excel and OpenDocument workbooks. Start at `formats`, which uses `reading` and `writing`.

Both are handled at the level of their XML. A library's model of an Excel workbook shows either a
formula or its cached value, never both, and drops the cached values when it saves. odfdo loses the
race in `benchmarks/spreadsheets.py`, and serializes the whole document anew, where we keep the
user's own XML byte for byte.
"""
