"""The best set of routes on a track graph, for any 18xx-like map."""

from typing import TYPE_CHECKING

__all__ = ["Route", "Run", "best_run"]

if TYPE_CHECKING:
    from routes.graphs import Route, Run, best_run
else:

    def __getattr__(name: str) -> object:
        """Imported on first use, since they bring in numba."""
        if name not in __all__:
            raise AttributeError(f"module 'routes' has no attribute {name!r}")
        from routes import graphs

        return getattr(graphs, name)
