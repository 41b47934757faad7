"""Actions, refusals and states, as people type and read them."""
