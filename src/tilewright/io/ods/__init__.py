"""OpenDocument spreadsheets, as LibreOffice writes them.

They are read and written at the level of their XML, and not through odfdo. On a map of 500 by 500,
that library takes three times as long to give the values and style names alone, and over forty
times as long to write them. It also serializes the whole document anew, where we keep the user's
own XML byte for byte.
"""

NAMESPACES = {
    "office": "urn:oasis:names:tc:opendocument:xmlns:office:1.0",
    "style": "urn:oasis:names:tc:opendocument:xmlns:style:1.0",
    "table": "urn:oasis:names:tc:opendocument:xmlns:table:1.0",
    "text": "urn:oasis:names:tc:opendocument:xmlns:text:1.0",
    "fo": "urn:oasis:names:tc:opendocument:xmlns:xsl-fo-compatible:1.0",
    "calcext": "urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0",
}
CONTENT = "content.xml"
OFFICE, STYLE, TABLE, TEXT, FO, CALCEXT = (f"{{{name}}}" for name in NAMESPACES.values())
