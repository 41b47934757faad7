"""Pictures of the 1870 map and market."""
