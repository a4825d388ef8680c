"""Maps for play: virtual tabletops and paper."""
