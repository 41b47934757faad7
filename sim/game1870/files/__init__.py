"""Positions, states, game records, and downloads from 18xx.games."""
