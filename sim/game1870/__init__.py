"""1870: Railroading across the Trans Mississippi."""
