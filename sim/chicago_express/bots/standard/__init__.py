"""The `standard` bot and its styles, which follow rules of thumb."""
