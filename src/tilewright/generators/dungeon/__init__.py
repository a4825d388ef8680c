"""What all dungeon generators share. Each digs a `Level`, and these modules finish it."""
