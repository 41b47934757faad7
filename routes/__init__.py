"""The best set of routes on a track graph, for any 18xx-like map."""

from routes.graphs import Route, Run, best_run

__all__ = ["Route", "Run", "best_run"]
