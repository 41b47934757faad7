"""A game's review on the page: making it, keeping it, reading it and trying again."""
