"""matplotlib as it is shipped, whatever the user's own settings say."""

import contextlib
import logging
import os
import sys
from collections.abc import Iterator
from typing import Any

from sim.errors import InputError

_OURS = {"text.parse_math": False, "svg.fonttype": "none", "svg.hashsalt": "trunkline"}


@contextlib.contextmanager
def own_settings() -> Iterator[None]:
    """Wraps whatever makes or saves a figure. A notebook's settings are put back afterwards."""
    if "matplotlib" not in sys.modules:
        _import_matplotlib()
    import matplotlib

    shipped = matplotlib.rcParamsDefault
    settings: Any = {key: shipped[key] for key in shipped if key != "backend"}
    with matplotlib.rc_context(settings | _OURS):
        yield


def _import_matplotlib() -> None:
    """Importing reads the user's settings, and stops at a backend that is not installed."""
    backend, log = os.environ.pop("MPLBACKEND", None), logging.getLogger("matplotlib")
    level = log.level
    log.setLevel(logging.ERROR)
    try:
        import matplotlib
    except UnicodeDecodeError:
        raise InputError("matplotlibrc: matplotlib cannot read it; save it as UTF-8") from None
    finally:
        log.setLevel(level)
        if backend is not None:
            os.environ["MPLBACKEND"] = backend
    if backend:
        with contextlib.suppress(ValueError):
            matplotlib.rcParams["backend"] = backend
