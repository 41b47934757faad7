"""The search for the best run: a tree of routes, a sweep of stretches, and their bounds."""
