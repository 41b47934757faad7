"""The parts of the answers that only Chicago Express has: its routes and its map."""
