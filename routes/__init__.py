"""The best set of routes on a track graph, for any 18xx-like map."""
