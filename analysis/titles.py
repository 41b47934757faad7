"""Each game's own part of `analysis`, in a folder named like its folder in `sim`."""

import importlib
from typing import Any

from sim.title import TITLES


def title_module(title: str, part: str) -> Any:
    """A title's `runs`, `drawing` or `review`, imported on first use; None if it has none."""
    name = f"analysis.{TITLES[title].split('.')[1]}.{part}"
    try:
        return importlib.import_module(name)
    except ModuleNotFoundError as error:
        if not name.startswith(str(error.name)):
            raise
        return None
