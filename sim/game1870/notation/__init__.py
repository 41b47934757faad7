"""Actions, names and states, as people type and read them."""
