"""From a board to cells: the words for each cell, and the changes to a drawing of the user's."""
