"""Questions that need many simulated games."""
