"""Installed fonts for the letters that matplotlib's own font lacks."""

import unicodedata
from collections.abc import Iterable

OWN_FONT = "DejaVu Sans"


def families_for(letters: Iterable[str]) -> tuple[list[str], set[str]]:
    """The font families to try in order, and the letters that none of them has."""
    from matplotlib import font_manager

    visible = {letter for letter in letters if unicodedata.category(letter) not in ("Cc", "Cf")}
    families, missing = [OWN_FONT], _lacking(font_manager.findfont(OWN_FONT), visible)
    # matplotlib's own list is made once, and misses the fonts installed since.
    for path in sorted(font_manager.findSystemFonts()) if missing else ():
        try:
            if (left := _lacking(path, missing)) == missing:
                continue
            family = font_manager.get_font(path).family_name
            font_manager.fontManager.addfont(path)
        except (OSError, RuntimeError, ValueError):
            continue  # damaged, or made of bitmaps as colour emoji are
        if not family.replace(" ", "").lstrip(".").startswith("LastResort"):  # only boxes
            families.append(family)
            missing = left
        if not missing:
            break
    return families, missing


def _lacking(path: str, letters: set[str]) -> set[str]:
    from matplotlib.ft2font import FT2Font

    font = FT2Font(path)
    return {letter for letter in letters if not font.get_char_index(ord(letter))}
