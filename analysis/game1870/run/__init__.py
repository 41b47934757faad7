"""What `run` answers for 1870."""
