"""Branch and cut on a linear program, for track too tangled for the tree and the sweep."""
