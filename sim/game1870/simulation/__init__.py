"""Whole games, played compiled."""
