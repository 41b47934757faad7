"""What lies on the map, and the runs over it."""
