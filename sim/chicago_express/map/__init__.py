"""Questions about routes over the map."""
