"""Deflate from ISA-L, which is several times faster, or from zlib where isal has no wheel."""

try:
    from isal import isal_zlib as zlib
except ImportError:
    import zlib  # type: ignore[no-redef]

__all__ = ["zlib"]
