"""The painters of the atlas's sprites. They know masks and variants, and nothing of any map.

Lengths are in units: pixels at scale 1, measured from a hex's center or a prop's foot, with y
downward. Light falls from the upper left.
"""
