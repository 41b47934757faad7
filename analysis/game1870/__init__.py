"""The parts of the answers that only 1870 has: its runs, its map and its market."""
