"""Searches over what a corporation could build: this turn's tiles, and its way to a connection."""
