"""Game records and states."""
