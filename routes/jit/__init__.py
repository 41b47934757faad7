"""Code that runs both interpreted and compiled: records, `rule`, `kernel` and the cache."""
